// Where the browsers that the tests drive are: at a setting, else on PATH, else where installers put them.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "@playwright/test";

function find(setting, names, usualPlaces) {
  const chosen = process.env[setting];
  if (chosen && !existsSync(chosen)) throw new Error(`${setting} is ${chosen}, which does not exist.`);
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return chosen || [...onPath, ...usualPlaces].find((path) => existsSync(path));
}

export function findChromium() {
  return find(
    "CHROMIUM_PATH",
    ["chromium", "google-chrome", "chromium-browser"],
    [chromium.executablePath()],
  );
}

export function findFirefox() {
  return find(
    "FIREFOX_PATH",
    ["firefox-esr", "firefox"],
    [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
      firefox.executablePath(),
    ],
  );
}
