"""What `import pr_symbolic` offers, what it costs, and what ships."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import pr_symbolic as pr

ROOT = Path(__file__).parents[2]


def python(code, **options):
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", **options)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


@pytest.mark.parametrize("name", pr.__all__)
def test_every_public_name_exists(name):
    assert callable(getattr(pr, name))


def test_a_name_that_is_not_public_does_not_exist():
    with pytest.raises(AttributeError, match="no attribute 'minimise'"):
        _ = pr.minimise


@pytest.mark.parametrize(
    "imports",
    [
        "from pr_symbolic import derive; import pr_symbolic.derive.records as records",
        "from pr_symbolic.derive import records; from pr_symbolic import derive",
    ],
)
def test_derive_is_both_a_function_and_a_package(imports):
    code = f"{imports}; import pr_symbolic as pr; print(pr.derive is derive, records.Step.__name__)"
    assert python(code + "; print(derive('med-boundary').name)") == ["True", "Step", "med-boundary"]


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["--version"]])
def test_light_commands_import_nothing_heavy(arguments):
    code = (
        f"import sys; from pr_symbolic.cli import main; main({arguments}, standalone_mode=False);"
        "print('heavy:', *{'sympy', 'numpy', 'flint', 'rich', 'matplotlib'} & sys.modules.keys())"
    )
    assert python(code)[-1] == "heavy:"


def test_the_wheel_holds_every_file_and_does_all_three_jobs_from_elsewhere(tmp_path):
    wheel = python(f"from hatchling.build import build_wheel; print(build_wheel({str(tmp_path)!r}))", cwd=ROOT)[-1]
    site = tmp_path / "site"
    with zipfile.ZipFile(tmp_path / wheel) as archive:
        archive.extractall(site)
    for package in ("pr_symbolic", "derivations", "numeric"):
        files = [path for path in (ROOT / package).rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert [path for path in files if not (site / path.relative_to(ROOT)).exists()] == []
    code = (
        "import numeric, pr_symbolic as pr; print(pr.__file__, numeric.__file__);"
        "print(pr.derive('med-boundary').verdict, *numeric.fit_line([0, 1], [1, 3]));"
        "print(pr.check(['(a + b)^2', '= a^2 + b^2']).first_wrong)"
    )
    engine, library, *results = python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert all(Path(path).is_relative_to(site) for path in (engine, library))
    assert results == ["proved", "2.0", "1.0", "2"]
