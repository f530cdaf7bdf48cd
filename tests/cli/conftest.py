from kit.conftest import library, not_on_actions, work  # noqa: F401
