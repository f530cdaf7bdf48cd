processes: 4
verdict: crashed
cause: not permitted
unconfined: passed
changes_the_world: true
