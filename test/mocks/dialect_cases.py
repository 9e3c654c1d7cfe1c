"""The cases of nvcc's dialect that vendors' compilers build, and a way to build many of them at the cost of one."""

import re

from harness import CASES, ROOT, case_flags, write

# hipcc takes these at the first try.
ACCEPTED = """
    asm_constraint_c asm_operands_no_comma asm_single_percent builtin_variable_copy chevrons_spaced
    float_to_int_saturates host_min_max implicit_includes implicit_names_absent intrinsics_missing launch_braced
    local_device_shared managed_bare managed_device missing_return narrowing_braces openmp_host
    own_type_math_overload pow_float_int pragma_diag_suppress pragma_in_macro_body pragma_unroll_forms
    register_keyword space_only_in_device_pass sqrtf_rounding template_keyword_no_args type_punning
    unused_device_function
""".split()
REPAIRED = """
    extended_lambda extern_shared_sized extern_shared_struct glm_in_kernel lax_device_cpp lax_host_cpp
    shared_with_constructor space_on_declaration_only space_on_specialization template_checked_late
    template_dependent_base wrong_side_exec_check wrong_side_host_call wrong_side_unevaluated
""".split()
# These are only built, by hipcc. The first wants __CUDA_ARCH_LIST__ to follow -arch, and it follows the device.
APART = ["macros_predefined", "shared_cuda_barrier", "argument_order", "openmp_constructs"]


def paths(names):
    return [CASES / f"dialect/{name}.cu" for name in names]


VARIANTS = [
    *paths(["lax_variants", "shared_variants", "space_variants", "friend_spaces"]),
    ROOT / "test/data/vendors/repairs.cu",
]


def write_together(folder, sources):
    """Writes cases.cu, which runs each case from a namespace of its own, and returns the flags for it."""
    parts = ""
    for source in sources:
        parts += "".join(re.findall(r"^#include .*\n", source.read_text(), re.M))
        parts += f'namespace {source.stem} {{\n#include "{source}"\n}}\n'
    calls = "".join(f'printf("{source.stem}: "); {source.stem}::main();\n' for source in sources)
    write(folder, {"cases.cu": f"{parts}int main() {{\n{calls}}}\n"})
    flags = dict.fromkeys(" ".join(case_flags(source)) for source in sources)
    return [f"-I{CASES}/dialect", *(word for words in flags if "-Werror" not in words for word in words.split())]
