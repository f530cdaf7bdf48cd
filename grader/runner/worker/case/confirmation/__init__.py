"""Running a suite with the student's modules in another process, where they cannot forge a pass.

    tests' process                                   student's process
    the runner, the tests, proxys   <-- JSON -->  the student's modules, confined to a folder of their own

This run only confirms a pass, so it need not imitate Python perfectly: a test that the reference cannot pass
in this way is left unconfirmed. The tests' process trusts nothing that it receives.
"""
