"""For `--reward.remote_url with_settings.py`. `reward.py` has to be on the Python path."""

import reward

reward_func = reward.openrlhf(params={"bonus": 0.2})
