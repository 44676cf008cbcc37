"""Has OpenRLHF load `reward_func`, and calls it on written replies. It needs no GPU and no model.

npx rewardc compile solve.reward --target python --out reward.py
python dry_run.py
"""

from openrlhf.utils.agent import SingleTurnAgentExecutor

PROMPT = "<|im_start|>user\nHow likely is a 7 with two dice?<|im_end|>\n<|im_start|>assistant\n"

reward_func = SingleTurnAgentExecutor("with_settings.py").reward_func
for reply in [r"Six of the 36 throws, so \boxed{\frac{6}{36}}.", r"\boxed{1/12}"]:
    print(reward_func([f"{PROMPT}{reply}<|im_end|>"], [PROMPT], ["1/6"]))
