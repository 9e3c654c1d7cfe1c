"""Sums of products of bytes take VNNI where the module may require it."""

import pytest
from harness import PRIVATE, ROOT, chosen, run


@pytest.mark.parametrize(("processor", "has_vnni"), [("cascadelake", True), ("alderlake", True), ("x86-64-v4", False)])
def test_vnni_is_used_where_the_processor_has_it(processor, has_vnni):
    options = ["--run=lower-dot-products", "--host=x86_64", f"--arch={processor}"]
    module = run(PRIVATE / "cuferry-lower", "passes", *options, ROOT / "test/passes/lower-dot-products.ll", "-o", "-")
    assert ("vpdpbusd" in module.stdout) == has_vnni


def test_products_are_right_with_all_instructions_of_this_processor(tmp_path):
    source = ROOT / "test/cases/execution/dot_products.cu"
    assert chosen("cpu:native", 'nvcc "$1" -o app; ./app', source, cwd=tmp_path).stdout == "PASSED\n"
