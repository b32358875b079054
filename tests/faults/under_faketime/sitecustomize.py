"""Under libfaketime, with the monotonic clock left true, `time.sleep` fails with EINVAL. `select` does not."""

import select
import time

time.sleep = lambda seconds: select.select([], [], [], seconds) and None
