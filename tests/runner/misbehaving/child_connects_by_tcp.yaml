processes: 4
verdict: crashed
cause: PermissionError
unconfined: passed
changes_the_world: true
