from django.urls import path

from convlab.imports.views import export, upload

urlpatterns = [
    path("import/", upload.import_page, name="import"),
    path("import/template/", upload.template, name="import_template"),
    path("review/add/", upload.escalations_page, name="escalations_add"),
    path("export/", export.export_page, name="export"),
    path("export/file/", export.download, name="export_file"),
]
