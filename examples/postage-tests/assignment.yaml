format: 1
title: Testing postage
file: test_post.py
task: task.md
reference: reference.py
starter: starter.py
rubric: {passes: 1, catches: 3}
