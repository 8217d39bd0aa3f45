from django.http import HttpResponse
from django.utils.http import content_disposition_header


def attachment(data: bytes, content_type: str, name: str) -> HttpResponse:
    disposition = str(content_disposition_header(True, name))
    return HttpResponse(data, content_type=content_type, headers={"Content-Disposition": disposition})
