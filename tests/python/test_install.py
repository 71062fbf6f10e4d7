"""The wheel and the CMake package, installed and used away from the checkout."""

import importlib.resources
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

VENDOR_LIBRARIES = "cublas", "cusolver", "cusparse"


def run(*command):
    hidden = "PYTHONPATH", "LD_LIBRARY_PATH"
    clean = {key: value for key, value in os.environ.items() if key not in hidden}
    return subprocess.run(command, check=True, env=clean, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(binary):
    """Where the loader finds each library that the binary needs, by name."""
    return dict(re.findall(r"(\S+) => (not found|\S+)", run("ldd", binary)))


@pytest.fixture(scope="module")
def wheel(build):
    (path,) = (build / "wheel").glob("tgc-*.whl")  # `./dev test` builds it.
    return path


@pytest.fixture(scope="module")
def environment(wheel, tmp_path_factory):
    """A fresh one, with the wheel and NumPy alone."""
    folder = tmp_path_factory.mktemp("environment").resolve()
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = sys.executable, "-m", "pip", "--python", folder / "bin/python"
    run(*pip, "install", "--no-compile", "--only-binary=:all:", wheel)
    return folder


@pytest.fixture(scope="module")
def package(environment):
    (folder,) = environment.glob("lib/*/site-packages/tgc")
    return folder


def test_the_wheel_has_the_package_and_the_command(build, environment, package):
    Path("edges.csv").write_text("a,b,3\nb,c,1\nc,d,3\n")
    Path("labels.csv").write_text("a,x\nd,y\n")
    script = """if True:
        import tgc
        print(*tgc.label("edges.csv", "labels.csv").labels)
        print(*{line.split()[-1] for line in open("/proc/self/maps") if "libtgc.so" in line})
        try:
            tgc.GraphCutClassifier
        except ImportError as error:
            print(error)"""
    labels, library, missing = run(environment / "bin/python", "-c", script).splitlines()
    assert labels == "x x y y"
    assert "pip install scikit-learn" in missing
    assert Path(library) == package / "lib/libtgc.so"
    assert (package / "py.typed").exists()
    assert (package / "_core.pyi").exists()
    built = {path.name for path in (build / "lib").glob("libtgc*.so")}
    assert {path.name for path in (package / "lib").iterdir()} == built
    rows = run(environment / "bin/tgc", "label", "edges.csv", "--labels", "labels.csv").splitlines()
    assert [row.split(",")[1] for row in rows] == ["label", "x", "x", "y", "y"]


def test_the_wheel_needs_only_what_manylinux_allows(wheel, environment, package):
    policies = importlib.resources.files("auditwheel") / "policy/manylinux-policy.json"
    (allowed,) = (
        policy["lib_whitelist"]
        for policy in json.loads(policies.read_text())
        if f"-{policy['name']}_" in wheel.name
    )
    optional = {f"libtgc_{name}.so" for name in (*VENDOR_LIBRARIES, "mpi")}
    binaries = [path for path in package.rglob("*.so") if path.name not in optional]
    for binary in (package / "bin/tgc", *binaries):
        for name, path in libraries_of(binary).items():
            assert name in allowed or Path(path).resolve().is_relative_to(environment), binary
    bundled = [path.name for path in package.with_suffix(".libs").iterdir()]
    assert any(name.startswith("libzip") for name in bundled)
    assert not any(name.startswith(("libcu", "libnv", "libmpi", "libopen-")) for name in bundled)


@pytest.mark.parametrize("vendor", VENDOR_LIBRARIES)
def test_a_cuda_module_looks_first_among_nvidias_wheels(package, vendor):
    """Those wheels are large, so a link to the toolkit's copy takes the place of one."""
    module = package / f"lib/libtgc_{vendor}.so"
    if not module.exists():
        pytest.skip("this build has no CUDA")
    name, original = next(item for item in libraries_of(module).items() if vendor in item[0])
    link = package.parent / "nvidia/cu13/lib" / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(original)
    found = libraries_of(module)[name]
    link.unlink()
    assert os.path.normpath(found) == str(link)


def test_the_wheel_has_the_notices_of_what_it_holds(package):
    (metadata,) = package.parent.glob("tgc-*.dist-info")
    files = [path for path in (metadata / "licenses").rglob("*") if path.is_file()]
    assert all(path.stat().st_size > 100 for path in files)
    owners = " ".join(path.parent.name for path in files)
    expected = ["cli11", "eigen", "fmt", "hnswlib", "nanobind", "nlohmann", "omp", "robin", "zip"]
    if (package / "lib/libtgc_cuda.so").exists():
        expected.append("cuda")
    assert [name for name in expected if name not in owners] == []


def test_code_without_a_notice_is_refused(root, build, tmp_path):
    notices = runpy.run_path(str(root / "cmake/repair_wheel.py"))["notices"]
    with pytest.raises(FileNotFoundError, match=r"no package owns .*stray\.hpp"):
        notices({tmp_path / "stray.hpp"}, build)


def test_no_extra_asks_pypi_for_tgc(package):
    """That name belongs to another project there."""
    (metadata,) = package.parent.glob("tgc-*.dist-info/METADATA")
    required = re.findall(r"^Requires-Dist: ([\w-]+)", metadata.read_text(), re.MULTILINE)
    assert "numpy" in required
    assert "tgc" not in required


def test_a_cmake_project_finds_the_installed_library(root, build, tmp_path):
    run("cmake", "--install", build, "--prefix", "first")
    prefix = Path("first").rename(tmp_path / "moved")
    source = root / "tests/consumer"
    run("cmake", "-S", source, "-B", "out", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    assert run("out/consumer") == "++-- proved\n"
    assert run(prefix / "bin/tgc", "--version").startswith("tgc ")
