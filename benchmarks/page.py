"""Times an edit on the page beside the same `pr.check` call, and prints the result as Markdown.

    python benchmarks/page.py [EDITS]

The page's time runs in headless Chromium, from the input event until the new verdict is in the document and laid out.
Each edit gives the last line a number that it has not had before, and the page and the call take turns.
"""

from __future__ import annotations

import argparse
import re
import shutil
import signal
import subprocess
import sys
import time
from statistics import median

from playwright.sync_api import Page, sync_playwright

import pr_symbolic as pr

WARM_UP = 3
QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
MAHALANOBIS = [r"x, \mu \in \mathbb{R}^D", r"S \in \mathbb{R}^{D \times D}", r"S \succ 0"]
EXPANDED = [r"(x - \mu)^T S^{-1} (x - \mu)", r"= x^T S^{-1} (x - \mu) - \mu^T S^{-1} (x - \mu)"]
CASES = {
    "Two scalar lines": ([], ["(a + b)^2", "= a^2 + 2 a b + b^2 + K - K"], "proved"),
    "Three lines of matrices": (
        MAHALANOBIS,
        [*EXPANDED, r"= x^T S^{-1} x - 2 \mu^T S^{-1} x + \frac{K}{K} \mu^T S^{-1} \mu"],
        "proved",
    ),
    "The same, with a slip": (
        MAHALANOBIS,
        [*EXPANDED, r"= x^T S^{-1} x - 2 \mu^T S^{-1} x - \frac{K}{K} \mu^T S^{-1} \mu"],
        "wrong",
    ),
    "Twenty lines of sums": (
        [r"\bar x := \frac1N \sum_{n=1}^N x_n"],
        [*(rf"\sum_{{n=1}}^N ({k} x_n - \bar x) = {k - 1} N \bar x" for k in range(3, 22)), r"\bar x + K = K + \bar x"],
        "proved",
    ),
}
EDIT = """([text, number]) => new Promise((resolve) => {
    const [field, lines] = ["#check-working", "#check .lines"].map((each) => document.querySelector(each));
    const observer = new MutationObserver(() => {
        const last = lines.querySelector("li:last-child");
        if (!last?.querySelector(".pr-formula").textContent.includes(number)) return;
        last.getBoundingClientRect();
        observer.disconnect();
        resolve([performance.now() - start, last.className]);
    });
    observer.observe(lines, { childList: true });
    field.value = text;
    const start = performance.now();
    field.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def measure(page: Page, given: list[str], template: list[str], verdict: str, edits: int) -> tuple[float, float]:
    """The medians for the call and for the page, in milliseconds."""
    page.fill("#check-given", "\n".join(given))
    calls, waits = [], []
    for number in map(str, range(1001, 1001 + WARM_UP + edits)):
        lines = [line.replace("K", number) for line in template]
        start = time.perf_counter()
        report = pr.check(lines, given)
        calls.append(1000 * (time.perf_counter() - start))
        wait, shown = page.evaluate(EDIT, ["\n".join(lines), number])
        waits.append(wait)
        if (report.lines[-1].verdict, shown) != (verdict, f"pr-{verdict}"):
            raise SystemExit(f"{lines[-1]} is not {verdict}")
        if verdict == "wrong":
            page.wait_for_selector("#check .pr-evidence")
    return median(calls[WARM_UP:]), median(waits[WARM_UP:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("edits", type=int, nargs="?", default=30, help="the number of edits for each working")
    edits = parser.parse_args().edits
    command = [sys.executable, "-m", "pr_symbolic", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            flags = [f"--disable-{name}" for name in QUIET]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            page.wait_for_selector("#check .pr-evidence")
            print("| Working | `pr.check` | The page | Twice the call plus 50 ms |\n|---|--:|--:|--:|")
            for label, case in CASES.items():
                call, wait = measure(page, *case, edits)
                print(f"| {label} | {call:.0f} ms | {wait:.0f} ms | {2 * call + 50:.0f} ms |")
        finally:
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
