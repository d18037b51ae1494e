"""`deepfoodie serve` in its own process, and its page in headless Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

import deepfoodie
from deepfoodie.search.indexing import update_catalogue

MARKUP = '<img src=x onerror="document.title=1"> & <b>Soup</b>'
ODD_ID = "a/b?c=#d&e"
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking"
FLAGS += " disable-component-update disable-sync"
SEND_FILE = """
const [kind, bytes] = arguments, data = new DataTransfer();
data.items.add(new File([new Uint8Array(bytes)], "dish.jpg", { type: "image/jpeg" }));
const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
"""


@pytest.fixture(scope="module")
def url(trained_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    shutil.copytree(trained_run / "model", folder / "model")
    dish = {"id": ODD_ID, "title": MARKUP, "ingredients": ["1 <i>leek</i>"]}
    (folder / "dish.jsonl").write_text(json.dumps(dish))
    update_catalogue(folder, folder / "dish.jsonl")
    command = [sys.executable, "-m", "deepfoodie_cli", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = [*FLAGS.split(), "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # With the driver's path given, Selenium downloads nothing and reports nothing.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Page:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def open(self, **state):
        self.browser.get("about:blank")
        self.browser.get(f"{self.url}/#{urlencode(state)}")
        self.wait(".card")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def wait(self, selector, text=""):
        waiting = WebDriverWait(self.browser, 60, 0.05, [StaleElementReferenceException])
        waiting.until(lambda _: any(text in own for own in self.texts(selector)))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(40):
            self.press(Keys.TAB)
            if self.texts(f"{selector}:focus"):
                return
        pytest.fail(f"Tab never reaches {selector}")


@pytest.fixture
def page(browser, url):
    page = Page(browser, url)
    page.open()
    yield page
    # The server's policy turns any outside request into such a message.
    assert [line for line in browser.get_log("browser") if "400 (Bad" not in line["message"]] == []


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(
    url, trained_run, deepfoodie_command
):
    assert url.startswith("http://127.0.0.1:")
    vertex = {"AIP_STORAGE_URI": str(trained_run), "AIP_HTTP_PORT": url.rpartition(":")[2]}
    second = deepfoodie_command("serve", "--host", "127.0.0.1", env=os.environ | vertex)
    assert second.returncode == 2
    assert "another --port" in second.stderr


@pytest.mark.parametrize("way", ["choose", "drop", "paste"])
def test_a_photo_shows_its_ingredients_and_similar_dishes(page, trained_run, sample_data, way):
    photo, model = sample_data / "photos" / "plate-0003.jpg", deepfoodie.load(trained_run)
    if way == "choose":
        page.find("#file").send_keys(str(photo))
    else:
        page.browser.execute_script(SEND_FILE, way, list(photo.read_bytes()))
    page.wait("#facts", "cannot rule out")
    assert page.texts(".chosen > :first-child") == model.predict(photo)[0].labels
    assert re.fullmatch(r"\d+%", page.texts(".chosen > :last-child")[0])
    assert model.similar(photo)[0].title in page.texts(".card h3")[:2]


def test_search_filter_and_open_a_dish_by_keyboard(page):
    page.tab_to("#text")
    page.press("shrimp rice bowl", Keys.ENTER)
    page.wait(".foods", "shrimp")
    page.tab_to("summary")
    page.press(Keys.ENTER)
    page.tab_to("[value=crustacean]")
    page.press(Keys.SPACE)
    page.wait("#status", "crustacean")
    assert len(page.texts(".foods")) == 24
    assert "shrimp" not in " ".join(page.texts(".foods"))
    page.tab_to(".card a")
    (title,) = page.texts(":focus")
    page.press(Keys.ENTER)
    page.wait("#facts h2:focus", title)
    assert "crustacean" in page.find("#status").text
    page.browser.back()
    page.wait("#heading", "shrimp rice bowl")


def test_browsing_a_cluster_on_a_phone(page):
    phone = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    name = page.texts(".card a")[0]
    page.find(".card").click()
    page.wait("#heading", name)
    assert page.texts(".foods")
    assert page.browser.execute_script("return document.documentElement.scrollWidth") == 340
    page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_markup_stays_text(page):
    page.open(id=ODD_ID)
    (stored,) = page.texts("#facts h2")
    page.open(text=MARKUP)
    assert MARKUP in page.find("#heading").text
    assert stored == MARKUP
    assert page.browser.title == "deepfoodie"
    assert page.texts("main b, main i, [onerror]") == []


def test_faults_are_shown_in_place_of_results(page):
    page.browser.execute_script(SEND_FILE, "drop", list(b"not a photo"))
    page.wait("#error", "not an image")
    page.open(text="soup")
    page.find("summary").click()
    page.find("#without").send_keys("penut", Keys.ENTER)
    page.wait("#error", "Did you mean 'peanut'")
    assert page.texts(".card") == []


def test_the_api_docs_draw_without_outside_requests(page):
    page.browser.get(f"{page.url}/docs")
    page.wait(".opblock-summary-path", "/similar")
    assert len(page.texts(".opblock-post")) == 3
