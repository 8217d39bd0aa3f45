from playwright.sync_api import expect
from cases.formats import sheet_export
from tests.support import making
import glob
S='/tmp/formats-scratch/'
def test_shots(page_as):
    making.suite()
    p=page_as("admin"); shot=lambda n,p=p:p.screenshot(path=S+n+'.png',full_page=n not in('tau','bot'))
    p.goto('/import/'); shot('empty')
    open(S+'q.csv','w').write('Fall;Frage;Erwartete Antwort;Notiz;sets\nDichtung;Ich habe die Classic. Welche Dichtung?;Die S-110;alt;Classic\n;Und die andere?;S-120;;\nZeiten;Wann öffnen Sie?;;;\n')
    p.get_by_label("Choose files").set_input_files(S+'q.csv'); p.get_by_label('Freeze the').check(); expect(p.get_by_text('gets a frozen')).to_be_visible(); shot('sheet')
    p.get_by_role("button", name="Import").click(); expect(p.locator('#done')).to_be_visible(); shot('done')
    p.get_by_label("Choose files").set_input_files('/work/shared/data/tau-bench/gpt-4o-airline.json'); expect(p.locator('#confirm')).to_be_enabled(); shot('tau')
    p.get_by_role("button", name="Import").click(); expect(p.locator('#done')).to_be_visible()
    p.goto('/export/'); p.get_by_label('CSV').check(); expect(p.get_by_text('cannot hold')).to_be_visible(); shot('export')
    m=page_as("reviewer",color_scheme='dark',viewport={'width':390,'height':800}); m.goto('/review/add/')
    m.get_by_label("Or paste").fill("Kunde: Ich bin a@example.org, Tel. 0451 103316. S-110 passt nicht\nBot: Nehmen Sie **S-510**"); expect(m.locator('#confirm')).to_be_enabled(); shot('mobile',m)
