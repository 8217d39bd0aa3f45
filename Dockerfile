FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/convlab
WORKDIR /source
COPY pyproject.toml uv.lock ./
# The dependencies first, so that a change to the code does not fetch them again.
RUN uv sync --locked --no-dev --no-install-project
COPY README.md ./
COPY convlab convlab
COPY cases cases
COPY runs runs
COPY review review
COPY templates templates
COPY static static
RUN uv sync --locked --no-dev --no-editable

FROM python:3.13-slim
RUN useradd --uid 10001 --no-log-init convlab && install -d -o convlab -m 700 /data
COPY --from=build /opt/convlab /opt/convlab
ENV PATH=/opt/convlab/bin:$PATH CONVLAB_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["convlab", "serve", "--host", "0.0.0.0", "--port", "8000"]
