import json

import pytest
from browser.headless import start_chromium, start_firefox


@pytest.fixture(scope="session", params=[start_chromium, start_firefox], ids=["chromium", "firefox"])
def driver(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as driver:
        yield driver


class Browser:
    def __init__(self, driver):
        self.driver, self.is_chromium = driver, driver.name != "firefox"

    def open(self, path, width=1280, media="screen", scheme="light", scripts=True):
        if not self.is_chromium:
            if (media, scheme, scripts) != ("screen", "light", True) or width < 500:
                pytest.skip("only Chromium can pretend to be a phone or a printer")
            self.driver.set_window_size(width, 1000)
            return self.driver.get(path.as_uri())
        send = self.driver.execute_cdp_cmd
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        send("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        send("Emulation.setEmulatedMedia", {"media": media, "features": features})
        send("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.driver.get(path.as_uri())

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that can be seen."""
        found = "[...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
        texts = self.run(f"return {found}.map(each => each.textContent.trim())", selector)
        return texts or []  # Firefox answers None while it leaves a page

    def console(self):
        return [entry["message"] for entry in self._log("browser")]

    def _log(self, name):
        """Firefox's driver keeps none."""
        return self.driver.get_log(name) if self.is_chromium else []

    def requests(self):
        """The addresses that pages have asked for since the last call."""
        events = (json.loads(entry["message"])["message"] for entry in self._log("performance"))
        sent = (event["params"] for event in events if event["method"] == "Network.requestWillBeSent")
        return [each["request"]["url"] for each in sent if each["documentURL"].startswith("file:")]


@pytest.fixture
def browser(driver):
    """In Chromium, every test also proves that the console stayed empty."""
    browser = Browser(driver)
    driver.get("about:blank")
    browser.console(), browser.requests()
    yield browser
    assert browser.console() == []
