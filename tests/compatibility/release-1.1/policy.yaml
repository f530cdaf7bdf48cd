format: 1
due: 2026-03-01 17:00
zone: UTC
platform_zone: UTC
late: {per_day: 5%, of: maximum}
repairs: {penalty: 50%, reason: A slip of the keyboard}
students:
  late:
    adjustments: {marks: +0.25, reason: The lab was closed}
  policy-repair:
    repair: {penalty: 10%, reason: Only a colon was missing}
  policy-copy:
    repair: {file: copies/double.py, penalty: 25%, reason: The upload was cut off}
