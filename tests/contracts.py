"""A kind of contract that import-linter lacks. The contracts themselves are in pyproject.toml."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class SelfContained(Contract):
    """These modules and packages import only one another and the standard library."""

    modules = fields.ListField(subfield=fields.StringField())
    on_use = fields.ListField(subfield=fields.StringField())  # imports that only some assignments need

    def check(self, graph, verbose):
        inside = set(self.modules).union(*map(graph.find_descendants, self.modules))
        strays = [
            f"{module} -> {imported}"
            for module in sorted(inside)
            for imported in sorted(graph.find_modules_directly_imported_by(module))
            if imported not in inside and imported not in sys.stdlib_module_names
            if f"{module} -> {imported}" not in self.on_use
        ]
        return ContractCheck(kept=not strays, metadata={"strays": strays})

    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray, bold=False)
