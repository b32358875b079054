"""The wheel installs and runs away from the checkout, with nothing but its declared dependencies."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def run(*call, cwd):
    return subprocess.run(call, cwd=cwd, capture_output=True, text=True, check=True).stdout


def test_a_wheel_built_from_the_sdist_runs_the_demo_elsewhere(tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    assert {"fairdeal/py.typed", "fairdeal/messages/ar.json", "fairdeal_web/verify.html"} <= set(
        zipfile.ZipFile(wheel).namelist()
    )

    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    commands = tmp_path / "env/bin"
    pip = (sys.executable, "-m", "pip", "--python", commands / "python")
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", wheel, cwd=tmp_path)

    run(commands / "fairdeal", "demo", "--out", "out", cwd=tmp_path)
    report = run(commands / "fairdeal-verify", "out/record.json", "--key", "out/operator.pub", "--json", cwd=tmp_path)
    assert json.loads(report)["verdict"] == "verified"
    record = "out/record.json", "--key", "out/operator.pub"
    assert run(commands / "fairdeal-audit", "explain", *record, "--round", "1", cwd=tmp_path).startswith("VERIFIED")
    reply = "--claim", "out/receipts.json", "--out", "reply.html", "--lang", "ar"
    run(commands / "fairdeal-audit", "dispute", *record, *reply, cwd=tmp_path)
    assert "متطابقان" in (tmp_path / "reply.html").read_text("utf-8")
