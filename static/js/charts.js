// Draws each <canvas data-chart> with Chart.js, in the page's colours. The data's shape: runs/analytics/charts.py.

const PALETTE = 6;
const library = document.querySelector("script[data-library]").dataset.library;

// A canvas cannot read variables, so an element resolves them for the present theme.
function colour(variable) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(${variable})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

const percent = (value) =>
  (value / 100).toLocaleString(document.documentElement.lang, { style: "percent", maximumFractionDigits: 0 });

function stroke(ctx, style, dash, ...lines) {
  ctx.save();
  Object.assign(ctx, { strokeStyle: style, lineWidth: 1.25 });
  ctx.setLineDash(dash);
  ctx.beginPath();
  for (const [x1, y1, x2, y2] of lines) {
    ctx.moveTo(x1, y1);
    ctx.lineTo(x2, y2);
  }
  ctx.stroke();
  ctx.restore();
}

// A dashed line with a flag between the two points where something changed.
const changeMarks = (data, ink) => ({
  id: "marks",
  beforeDatasetsDraw({ ctx, scales, chartArea: { top, bottom } }) {
    data.marks.forEach((mark, index) => {
      if (!mark) return;
      const x = (scales.x.getPixelForValue(index - 1) + scales.x.getPixelForValue(index)) / 2;
      stroke(ctx, ink, [3, 3], [x, top - 6, x, bottom]);
      ctx.fillStyle = ink;
      ctx.fill(new Path2D(`M${x} ${top - 13}l4 4-4 4-4-4z`));
    });
  },
});

const whiskers = (data, ink) => ({
  id: "whiskers",
  afterDatasetsDraw(chart) {
    data.series.forEach(({ ranges }, series) => {
      ranges.forEach((range, index) => {
        if (!range || !chart.isDatasetVisible(series)) return;
        const { x } = chart.getDatasetMeta(series).data[index];
        const [low, high] = range.map((value) => chart.scales.y.getPixelForValue(value));
        stroke(chart.ctx, ink, [], [x, low, x, high], [x - 5, low, x + 5, low], [x - 5, high, x + 5, high]);
      });
    });
  },
});

function dataset(series, kind) {
  const tone = colour(`--series-${series.colour % PALETTE}`);
  return {
    label: series.label,
    data: series.values,
    borderColor: tone,
    backgroundColor: tone,
    pointStyle: kind === "bar" ? "rectRounded" : ["circle", "rectRot", "triangle", "rect"][series.colour % 4],
    pointRadius: 3.5,
    pointHoverRadius: 6,
    borderRadius: 3,
    maxBarThickness: 56,
    spanGaps: true,
    clip: false,
  };
}

function draw(canvas) {
  const data = JSON.parse(canvas.dataset.chart);
  const [text, muted, line] = ["--text", "--muted", "--line"].map(colour);
  const title = (words) => ({ display: Boolean(words), text: words });
  const urlAt = (event, chart) => {
    const [hit] = chart.getElementsAtEventForMode(event, "nearest", { intersect: false, axis: "xy" }, false);
    return hit && data.series[hit.datasetIndex].urls[hit.index];
  };
  const label = ({ datasetIndex, dataIndex }) => {
    const { label, texts, ranges } = data.series[datasetIndex];
    const range = ranges[dataIndex] ? ` (${ranges[dataIndex].map(percent).join(" – ")})` : "";
    return ` ${label}: ${texts[dataIndex]}${range}`;
  };
  // A few labels are names, and none may be left out; many are a sequence, which can be thinned.
  const xTicks = data.labels.length > 8 ? { maxRotation: 0, autoSkipPadding: 12 } : { autoSkip: false };
  Chart.defaults.color = muted;
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  new Chart(canvas, {
    type: data.kind,
    data: { labels: data.labels, datasets: data.series.map((series) => dataset(series, data.kind)) },
    plugins: [changeMarks(data, muted), whiskers(data, text)],
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: document.documentElement.lang,
      layout: { padding: { top: 16, right: 8 } },
      interaction: { mode: "index", intersect: false },
      elements: { line: { borderWidth: 2 } },
      onHover: (event, _, chart) => (canvas.style.cursor = urlAt(event, chart) ? "pointer" : ""),
      onClick(event, _, chart) {
        // A finger has no hover, so its tap shows the tooltip; the table has the links.
        const url = event.native.pointerType !== "touch" && urlAt(event, chart);
        if (url) location.assign(url);
      },
      scales: {
        x: { title: title(data.x), offset: true, grid: { display: false }, border: { color: line }, ticks: xTicks },
        y: {
          title: title(data.y),
          min: 0,
          max: data.percent ? 100 : undefined,
          grid: { color: line },
          border: { display: false },
          ticks: data.percent ? { stepSize: 25, callback: percent } : { precision: 0, maxTicksLimit: 6 },
        },
      },
      plugins: {
        legend: { display: data.series.length > 1, position: "bottom", labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: {
          usePointStyle: true,
          padding: 10,
          callbacks: {
            label,
            title: ([point]) => [data.x, point.label].filter(Boolean).join(": "),
            footer: ([point]) => data.marks[point.dataIndex],
          },
        },
      },
    },
  });
}

async function drawAll({ again = false } = {}) {
  if (!document.querySelector("canvas[data-chart]") && !window.Chart) return;
  await import(library);
  for (const chart of Object.values(Chart.instances)) {
    if (again || !chart.canvas.isConnected) chart.destroy();
  }
  for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
    if (!Chart.getChart(canvas)) draw(canvas);
  }
}

drawAll();
document.addEventListener("htmx:afterSwap", () => drawAll());
document.addEventListener("themechange", () => drawAll({ again: true }));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll({ again: true }));
