format: 1
due: 2026-03-01 17:00
zone: Australia/Sydney
platform_zone: UTC
late:
  per_day: 5%
  of: maximum
  cap: 12%
  cut_off: 5 days
students:
  002: {extension: 1 day}
  003: {due: 2026-03-04 17:00}
  004:
    adjustments:
      - {marks: +1.5, reason: Appeal upheld}
      - {marks: -0.25, reason: No comments}
  005@example.edu: {submitted: 2026-03-01 17:00:01, file: first.py}
  pair: {is: [006, 007]}
