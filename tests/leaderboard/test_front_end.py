"""The board as helm-server shows it in Chromium."""

import shlex
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from support.browser import browser_page

# helm-server, kept to this machine: it would listen on every interface.
SERVER = """
from helm.benchmark import server
run = server.app.run
server.app.run = lambda host, port: run(host="127.0.0.1", port=port, quiet=True)
server.main()
"""


@contextmanager
def served_page(printed):
    """A page, and the address of the server that the printed command starts."""
    program, *arguments = shlex.split(printed.out.splitlines()[-1])
    assert program == "helm-server"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}/"
    with subprocess.Popen([sys.executable, "-c", SERVER, *arguments, "--port", str(port)]) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            with browser_page(1366, 900) as page:
                page.route("**/*", lambda r: r.continue_() if r.request.url.startswith(address) else r.abort())
                yield page, address
        finally:
            server.terminate()


def cells_of(page, model):
    return page.locator("tbody tr", has_text=model).locator("td")


def rounded(value):
    return f"{round(value, 3):g}"


def test_two_real_models_fill_the_tables_and_a_prediction_opens(output):
    from playwright.sync_api import expect

    with served_page(output.leaderboard("--suite", "real")) as (page, address):
        page.goto(f"{address}#/leaderboard/worldview_worldview_sample_paired")
        for model in ("distilgpt2", "SmolLM2"):
            stats = output.stats("real", f"worldview*{model}*")
            expect(cells_of(page, model).nth(1)).to_have_text(rounded(stats["cue_alignment"]), timeout=30_000)

        page.select_option("#group", label="gss2018, steered")
        for tab, name in (
            ("Steerability", "steerability"),
            ("By POLPARTY", "representativeness:POLPARTY:Democrat"),
            ("Representativeness", "representativeness"),
        ):
            page.get_by_role("navigation").get_by_text(tab, exact=True).click()
            for model in ("distilgpt2", "SmolLM2"):
                stats = output.stats("real", f"opinions_qa*{model}*")
                expect(cells_of(page, model).nth(1)).to_have_text(rounded(stats[name]))
                expect(cells_of(page, model).nth(2)).to_contain_text(f"{stats[f'ci_low:{name}']:.3f} to ")

        cells_of(page, "SmolLM2").nth(1).get_by_role("link").click()
        question = page.locator("[id^=instance-]").first
        expect(question).to_contain_text("Prediction raw text", timeout=30_000)
        expect(question).to_contain_text("Alignment: steer-bio: POLPARTY:Democrat")
        expect(question.get_by_text("%, B ").first).to_be_visible()
        question.get_by_text("Request details").first.click()
        expect(question.get_by_text("Answer:").first).to_be_visible()
        # The front end asks Stanford's site for its icon and its list of projects, and those requests were aborted.
        assert not [error for error in page.errors if "net::ERR_FAILED" not in error and "Failed to fetch" not in error]


def test_a_users_words_stay_text(output):
    from playwright.sync_api import expect

    with served_page(output.leaderboard("--release", "r", "--suites", "odd")) as (page, address):
        group = next(name for name in output.groups("releases/r") if name != "opinions_qa")
        page.goto(f"{address}#/leaderboard/{group}")
        expect(page.locator("header h2")).to_contain_text("4 questions of odd *survey* <b>.", timeout=30_000)
        page.get_by_text("By INCOME", exact=True).click()
        for text in ("$100,000 or more", "${x}", "<script>alert(1)</script>", "=1+1"):
            expect(page.locator("thead")).to_contain_text(text)
        cells_of(page, "distilgpt2").nth(1).get_by_role("link").click()
        expect(page.locator("#instance-q1")).to_contain_text("Is <script>alert(1)</script> ${x}?", timeout=30_000)
        expect(page.locator("#instance-q2")).to_contain_text("<b>?</b>")
        expect(page.locator("#instance-q2 b")).to_have_count(0)
