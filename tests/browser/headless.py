"""Headless Chromium and Firefox, found on PATH."""

import os
import shutil

from selenium import webdriver

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def start_chromium(profile, logs=True):
    options = webdriver.ChromeOptions()
    options.binary_location = on_path("chromium", "chromium-browser", "google-chrome")
    for flag in (*FLAGS, f"--user-data-dir={profile}", "--window-size=1280,900"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise
    if logs:
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given a driver, Selenium does not go looking for one to download.
    return webdriver.Chrome(options, webdriver.ChromeService(on_path("chromedriver")))


def start_firefox(profile):
    options = webdriver.FirefoxOptions()
    options.binary_location = on_path("firefox-esr", "firefox")
    for flag in ("-headless", "-profile", str(profile), "--width=1280", "--height=1000"):
        options.add_argument(flag)
    return webdriver.Firefox(options, webdriver.FirefoxService(on_path("geckodriver")))


def on_path(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(f"The browser tests need {names[0]} on PATH.")
