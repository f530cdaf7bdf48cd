MODULE = '''
    from fractions import Fraction

    def half(n):
        """
        >>> half(1)
        Fraction(1, 2)
        >>> half(84) == 42
        True
        >>> half("x")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        TypeError: ...
        >>> half(2)  # doctest: +SKIP
        1
        """
        return Fraction(n, 2)

    def show(n):
        """
        >>> show(3)
        3
        """
        print(n)
'''.replace("half(84) == 42", "int(half(84)) == 42")
TESTS = "from shop import total\ndef test_it():\n    assert total([1]) == 1\n"


def test_a_modules_doctests_are_settled_by_the_module(imported):
    library = imported({"halves.py": MODULE}, "halves.py")
    assert "Converted 4 of 5" in library.said and "halves.py:13: half: it is marked SKIP" in library.said
    assert library.cases["show"]["steps"] == [{"run": "show(3)", "prints": "3\n", "marks": "show"}]
    assert "42" not in library.code
    assert library.grade(MODULE).passed
    assert library.grade("def half(n): pass\ndef show(n): return n").score == 0


def test_a_text_files_doctests_accept_printing_or_returning(imported):
    library = imported({"notes.md": "```\n>>> from twice import twice\n>>> twice(2)\n4\n```\n"}, "notes.md")
    assert library.grade("def twice(n): return 2 * n").passed
    assert library.grade("def twice(n): print(2 * n)").passed
    assert library.grade("def twice(n): return n").score == 0


def test_pairs_of_files_however_they_were_saved(imported):
    files = {"10.in": b"\xef\xbb\xbf5\r\n", "10.out": b"10 \r\n\r\n", "2.in": "1", "2.out": "2", "3.in": "0"}
    files |= {"secret/1.in": "9" * 2000, "secret/1.ans": "1" + "9" * 1999 + "8", "4.out": ""}
    library = imported(files, "", "--module", "twice.py")
    assert list(library.cases) == ["2", "10", "secret-1"] and library.cases["secret-1"]["hidden"]
    assert "there is no 3.out" in library.said and "there is no 4.in" in library.said
    assert library.grade("print(2 * int(input()))").passed
    assert library.grade("print(2)").score == 1


def test_nobodys_file_is_overwritten(imported, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "cases.yaml").write_text("mine")
    library = imported({"test_shop.py": TESTS})
    assert library.status == 2 and "already exists" in library.said
    assert [each.read_text() for each in library.folder.iterdir()] == ["mine"]


def test_a_stub_is_no_reference_and_a_failing_reference_is_named(imported, tmp_path):
    library = imported({"test_shop.py": TESTS, "shop.py": "def total(prices): pass"})
    assert library.status == 0 and not (library.folder / "reference.py").exists()
    library.folder.rename(tmp_path / "first")
    library = imported({}, "", "--reference", str(tmp_path / "given" / "shop.py"))
    assert library.status == 1 and "fails 1 case: it" in library.said


def test_bad_input_names_its_cause_and_writes_nothing(imported):
    for text, cause in [
        ("def test_it(:", "test_it.py:1: this is not valid Python"),
        ("import one, two\ndef test_it(): assert one.f()", "--module"),
        ("import it\ndef test_it(): assert True", "could be converted"),
        ("x = 1", "holds no tests"),
    ]:
        library = imported({"test_it.py": text}, "test_it.py")
        assert library.status == 2 and cause in library.said and not library.folder.exists()
