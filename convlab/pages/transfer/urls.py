from django.urls import path

from convlab.pages.transfer import exporting, importing

urlpatterns = [
    path("import/", importing.import_page, name="import"),
    path("import/template/", importing.template, name="import_template"),
    path("review/add/", importing.escalations_page, name="escalations_add"),
    path("export/", exporting.export_page, name="export"),
    path("export/file/", exporting.download, name="export_file"),
]
