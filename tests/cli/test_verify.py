def test_verify_tells_one_mistake_once_and_gives_the_place_of_every_case(command, tmp_path):
    description = "format: 1\ntitle: Halves\ndefines: half\nreference: reference.py\nrubric: {right: 1}\n"
    case = "  - {{id: n{0}, hidden: true, steps: [{{run: half(2 * {0}), returns: '{0}', marks: right}}]}}\n"
    (tmp_path / "assignment.yaml").write_text(description)
    (tmp_path / "cases.yaml").write_text("cases:\n" + "".join(map(case.format, range(5))))
    (tmp_path / "reference.py").write_text("def half(n):\n    return n // two\n")
    done = command("verify", tmp_path)
    assert done.returncode == 2
    assert done.stdout.count("return n // two") == 1
    for line in range(2, 7):
        assert f"cases.yaml:{line}: the reference does not pass this case (n{line - 2})" in done.stdout
