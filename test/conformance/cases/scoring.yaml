# Each `recipe` scores its `rollouts` to the `expected` rows. `files` are modules beside the recipe,
# `step` is the training step, and `set` gives values to params.

- name: precedence
  recipe: |
    input x: episode number
    reward r = 0
    metric a = -x ** 2
    metric b = 2 ** -x
    metric c = 2 ** 3 ** x
    metric d = 1 - x - 2
    metric e = 8 / 2 / (x + 1)
    metric f = not x > 1 or x == 2 and false
    metric g = if x > 1 then 1 else if x > 0 then 2 else 3
    metric h = (x > 0) + (x > 1) * .5 + 1_000 + 1e-3
  rollouts:
    - {"group": "g", "x": 0}
    - {"group": "g", "x": 1}
    - {"group": "g", "x": 2}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 1, "c": 2, "d": -1, "e": 4, "f": true, "g": 3, "h": 1000.001}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -1, "b": 0.5, "c": 8, "d": -2, "e": 2, "f": true, "g": 2, "h": 1001.001}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -4, "b": 0.25, "c": 512, "d": -3, "e": 1.33333333333, "f": false, "g": 1, "h": 1001.501}}

- name: functions
  recipe: |
    input x: episode number
    reward r = 0
    metric a = abs(-x)
    metric b = exp(x)
    metric c = log(x)
    metric d = sqrt(x)
    metric e = tanh(x - 1)
    metric f = floor(-x)
    metric g = ceil(x)
    metric h = sin(x * pi)
    metric i = cos(x)
    metric j = min(x, 1, 0.7)
    metric k = max(x, 2)
    metric l = sigmoid(100 * (x - 1))
    metric m = (-x) ** 3
  rollouts:
    - {"group": "g", "x": 0.001}
    - {"group": "g", "x": 0.9999}
    - {"group": "g", "x": 2.5}
    - {"group": "g", "x": 30}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.001, "b": 1.00100050017, "c": -6.90775527898, "d": 0.0316227766017, "e": -0.761173861661, "f": -1, "g": 1, "h": 0.00314158748588, "i": 0.9999995, "j": 0.001, "k": 2, "l": 0, "m": -1e-9}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.9999, "b": 2.71801001387, "c": -0.000100005000333, "d": 0.99994999875, "e": -0.0000999999996667, "f": -1, "g": 1, "h": 0.000314159260191, "i": 0.540386450265, "j": 0.7, "k": 2, "l": 0.497500020833, "m": -0.999700029999}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 2.5, "b": 12.1824939607, "c": 0.916290731874, "d": 1.58113883008, "e": 0.905148253645, "f": -3, "g": 3, "h": 1, "i": -0.801143615547, "j": 0.7, "k": 2.5, "l": 1, "m": -15.625}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 30, "b": 10686474581500, "c": 3.40119738166, "d": 5.47722557505, "e": 1, "f": -30, "g": 30, "h": -1.0779367755e-14, "i": 0.154251449888, "j": 0.7, "k": 30, "l": 1, "m": -27000}}

- name: branch_not_read
  recipe: |
    input x: episode number
    reward r = 0
    metric a = if x > 0 then log(x) else -9
    metric b = mean(1 / x per group where x != 0)
    metric c = min(1 / x, 5)
  rollouts:
    - {"group": "g", "x": 0}
    - {"group": "g", "x": 2}
    - {"group": "g", "x": 4}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -9, "b": 0.375, "c": 5}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.69314718056, "b": 0.375, "c": 0.5}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1.38629436112, "b": 0.375, "c": 0.25}}

- name: keywords_as_names
  recipe: |
    input reward: episode number
    input input: episode number
    let test = reward + input
    reward reward = test
    metric goal = terms.reward
  rollouts:
    - {"group": "g", "reward": 1, "input": 3}
    - {"group": "g", "reward": 2, "input": 5}
  expected:
    - {"total": 4, "advantage": -0.707106447853, "keep": true, "terms": {"reward": 4}, "metrics": {"goal": 4}}
    - {"total": 7, "advantage": 0.707106447853, "keep": true, "terms": {"reward": 7}, "metrics": {"goal": 7}}

- name: own_names_hide_built_ins
  recipe: |
    input x: episode number
    fn clip(a) = a * 2
    let mean = 3
    fn grpo(a) = 99
    reward r = clip(x) + mean + calibration(x, 1)
  rollouts:
    - {"group": "g", "x": 1}
    - {"group": "g", "x": 0.5}
  expected:
    - {"total": 6, "advantage": 0.707106396571, "keep": true, "terms": {"r": 6}, "metrics": {}}
    - {"total": 3.4, "advantage": -0.707106396571, "keep": true, "terms": {"r": 3.4}, "metrics": {}}

- name: arguments
  recipe: |
    input x: episode number
    fn f(a, b = 2, c = 3,) = a + b * c
    reward r = f(x) + f(x, c = 10) + f(c = 1, a = x, b = 0,)
  rollouts:
    - {"group": "g", "x": 1}
    - {"group": "g", "x": 2}
  expected:
    - {"total": 29, "advantage": -0.707106447853, "keep": true, "terms": {"r": 29}, "metrics": {}}
    - {"total": 32, "advantage": 0.707106447853, "keep": true, "terms": {"r": 32}, "metrics": {}}

- name: params
  recipe: |
    use agent
    param w = -0.5 in [-inf, 1]
    reward r = w * agent.success
  set: {"w": 0.25}
  rollouts:
    - {"group": "g", "success": 1}
    - {"group": "g", "success": false}
  expected:
    - {"total": 0.25, "advantage": 0.707102781209, "keep": true, "terms": {"r": 0.25}, "metrics": {}}
    - {"total": 0, "advantage": -0.707102781209, "keep": true, "terms": {"r": 0}, "metrics": {}}

- name: reductions
  recipe: |
    input s: step number
    reward r = 0
    metric sum_ = sum(s per episode)
    metric mean_ = mean(s per episode)
    metric std_ = std(s per episode)
    metric median_ = median(s per episode)
    metric min_ = min(s per episode)
    metric max_ = max(s per episode)
    metric first_ = first(s per episode)
    metric last_ = last(s per episode)
    metric count_ = count(s > 0 per episode)
    metric any_ = any(s > 0 per episode)
    metric all_ = all(s > 0 per episode)
  rollouts:
    - {"group": "a", "s": [1, 0, 2.5, -1]}
    - {"group": "b", "s": [4]}
    - {"group": "a", "s": []}
    - {"group": "b", "s": [0.5, 0.5]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"sum_": 2.5, "mean_": 0.625, "std_": 1.4930394056, "median_": 0.5, "min_": -1, "max_": 2.5, "first_": 1, "last_": -1, "count_": 2, "any_": true, "all_": false}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"sum_": 4, "mean_": 4, "std_": 0, "median_": 4, "min_": 4, "max_": 4, "first_": 4, "last_": 4, "count_": 1, "any_": true, "all_": true}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"sum_": 0, "mean_": 0, "std_": 0, "median_": 0, "min_": 0, "max_": 0, "first_": 0, "last_": 0, "count_": 0, "any_": false, "all_": true}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"sum_": 1, "mean_": 0.5, "std_": 0, "median_": 0.5, "min_": 0.5, "max_": 0.5, "first_": 0.5, "last_": 0.5, "count_": 2, "any_": true, "all_": true}}

- name: reductions_where
  recipe: |
    input s: step number
    reward r = 0
    metric a = mean(s per episode where s > 0)
    metric b = max(s per episode where s < 0)
    metric c = all(s > 9 per episode where s > 99)
    metric d = last(s per episode where step.index < 2)
    metric e = sum(1 per episode where s > 0)
  rollouts:
    - {"group": "a", "s": [1, 0, 2.5, -1]}
    - {"group": "b", "s": [4]}
    - {"group": "a", "s": []}
    - {"group": "b", "s": [0.5, 0.5]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1.75, "b": -1, "c": true, "d": 0, "e": 2}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 4, "b": 0, "c": true, "d": 4, "e": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 0, "c": true, "d": 0, "e": 0}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.5, "b": 0, "c": true, "d": 0.5, "e": 2}}

- name: reductions_wider
  recipe: |
    input s: step number
    reward r = 0
    metric a = mean(s per group)
    metric b = mean(mean(s per episode) per group)
    metric c = std(s per batch)
    metric d = group.size
    metric e = s - max(s per episode)
    metric f = first(s per group)
  rollouts:
    - {"group": "a", "s": [1, 0, 2.5, -1]}
    - {"group": "b", "s": [4]}
    - {"group": "a", "s": []}
    - {"group": "b", "s": [0.5, 0.5]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.625, "b": 0.3125, "c": 1.66904592079, "d": 2, "e": [-1.5, -2.5, 0, -3.5], "f": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1.66666666667, "b": 2.25, "c": 1.66904592079, "d": 2, "e": [0], "f": 4}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.625, "b": 0.3125, "c": 1.66904592079, "d": 2, "e": [], "f": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1.66666666667, "b": 2.25, "c": 1.66904592079, "d": 2, "e": [0, 0], "f": 4}}

- name: by_key
  recipe: |
    input s: step number
    input k: step text
    reward r = 0
    metric a = mean(s per group by k)
    metric b = count(true per episode by k)
    metric c = sum(s per group where s > 1 by k)
    metric d = std(s per batch by s > 1)
  rollouts:
    - {"group": 1, "s": [1, 2, 4], "k": ["a", "b", "a"]}
    - {"group": 2, "s": [7], "k": ["a"]}
    - {"group": 1, "s": [3, 0], "k": ["b", "c"]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [2.5, 2.5, 2.5], "b": [2, 1, 2], "c": [4, 5, 4], "d": [0.707106781187, 2.16024689947, 2.16024689947]}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [7], "b": [1], "c": [7], "d": [2.16024689947]}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [2.5, 0], "b": [1, 1], "c": [5, 0], "d": [2.16024689947, 0.707106781187]}}

- name: order_statistics
  recipe: |
    input x: episode number
    reward r = 0
    metric a = rank(x per group)
    metric b = median(x per group)
    metric c = rank(x per batch where x > 1)
    metric d = median(x per batch)
  rollouts:
    - {"group": "g", "x": 3}
    - {"group": "g", "x": 1}
    - {"group": "g", "x": 3}
    - {"group": "g", "x": 7}
    - {"group": "h", "x": 2}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1.5, "b": 3, "c": 1.5, "d": 3}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 3, "c": 0, "d": 3}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1.5, "b": 3, "c": 1.5, "d": 3}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 3, "b": 3, "c": 3, "d": 3}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 2, "c": 0, "d": 3}}

- name: equal_rewards
  recipe: |
    input x: episode number
    reward r = x
    metric spread = 1e30 * std(x per group)
    advantage = grpo(total, eps = 1e-30)
  rollouts:
    - {"group": "g", "x": 0.1}
    - {"group": "g", "x": 0.1}
    - {"group": "g", "x": 0.1}
    - {"group": "g", "x": 0.1}
    - {"group": "g", "x": 0.1}
    - {"group": "g", "x": 0.1}
    - {"group": "g", "x": 0.1}
    - {"group": "h", "x": 333333.3333333333}
    - {"group": "h", "x": 333333.3333333333}
    - {"group": "h", "x": 333333.3333333333}
  expected:
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 0.1, "advantage": 0, "keep": true, "terms": {"r": 0.1}, "metrics": {"spread": 0}}
    - {"total": 333333.333333, "advantage": 0, "keep": true, "terms": {"r": 333333.333333}, "metrics": {"spread": 0}}
    - {"total": 333333.333333, "advantage": 0, "keep": true, "terms": {"r": 333333.333333}, "metrics": {"spread": 0}}
    - {"total": 333333.333333, "advantage": 0, "keep": true, "terms": {"r": 333333.333333}, "metrics": {"spread": 0}}

- name: large_offset
  recipe: |
    input x: episode number
    reward r = x
  rollouts:
    - {"group": "g", "x": 4096.25}
    - {"group": "g", "x": 4096.5}
    - {"group": "g", "x": 4097}
  expected:
    - {"total": 4096.25, "advantage": -0.872869275235, "keep": true, "terms": {"r": 4096.25}, "metrics": {}}
    - {"total": 4096.5, "advantage": -0.218217318808, "keep": true, "terms": {"r": 4096.5}, "metrics": {}}
    - {"total": 4097, "advantage": 1.09108659405, "keep": true, "terms": {"r": 4097}, "metrics": {}}

- name: estimators
  recipe: |
    input x: episode number
    reward r = x
    metric a = dr_grpo(total)
    metric b = rloo(total)
    metric c = whiten(total)
  rollouts:
    - {"group": "g", "x": 0}
    - {"group": "g", "x": 1}
    - {"group": "g", "x": 1}
    - {"group": "h", "x": 5}
  expected:
    - {"total": 0, "advantage": -1.15469853838, "keep": true, "terms": {"r": 0}, "metrics": {"a": -0.666666666667, "b": -1, "c": -0.7892283286}}
    - {"total": 1, "advantage": 0.577349269191, "keep": true, "terms": {"r": 1}, "metrics": {"a": 0.333333333333, "b": 0.5, "c": -0.338240712257}}
    - {"total": 1, "advantage": 0.577349269191, "keep": true, "terms": {"r": 1}, "metrics": {"a": 0.333333333333, "b": 0.5, "c": -0.338240712257}}
    - {"total": 5, "advantage": 0, "keep": true, "terms": {"r": 5}, "metrics": {"a": 0, "b": 0, "c": 1.46570975311}}

- name: groups_by_prompt
  recipe: |
    input x: episode number
    reward r = x
  rollouts:
    - {"prompt": "a", "x": 1}
    - {"prompt": "b", "x": 2}
    - {"prompt": "a", "x": 3}
    - {"prompt": "b", "x": 9}
  expected:
    - {"total": 1, "advantage": -0.707106281187, "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 2, "advantage": -0.707106638329, "keep": true, "terms": {"r": 2}, "metrics": {}}
    - {"total": 3, "advantage": 0.707106281187, "keep": true, "terms": {"r": 3}, "metrics": {}}
    - {"total": 9, "advantage": 0.707106638329, "keep": true, "terms": {"r": 9}, "metrics": {}}

- name: no_groups
  recipe: |
    input x: episode number
    reward r = x
  rollouts:
    - {"x": 1}
    - {"x": 2, "group": null}
    - {"x": 4, "group": null}
  expected:
    - {"total": 1, "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 2, "advantage": 0, "keep": true, "terms": {"r": 2}, "metrics": {}}
    - {"total": 4, "advantage": 0, "keep": true, "terms": {"r": 4}, "metrics": {}}

- name: batches
  recipe: |
    input x: episode number
    reward r = x * ramp(0, 10)
    metric m = mean(x per batch)
  rollouts:
    - {"group": "g", "train_step": 2, "x": 1}
    - {"group": "g", "train_step": 5, "x": 1}
    - {"group": "g", "train_step": 2, "x": 3}
    - {"group": "g", "train_step": 5, "x": 8}
    - {"group": "g", "train_step": 11, "x": 2}
  expected:
    - {"total": 0.2, "advantage": -0.707104281195, "keep": true, "terms": {"r": 0.2}, "metrics": {"m": 2}}
    - {"total": 0.5, "advantage": -0.707106495472, "keep": true, "terms": {"r": 0.5}, "metrics": {"m": 4.5}}
    - {"total": 0.6, "advantage": 0.707104281195, "keep": true, "terms": {"r": 0.6}, "metrics": {"m": 2}}
    - {"total": 4, "advantage": 0.707106495472, "keep": true, "terms": {"r": 4}, "metrics": {"m": 4.5}}
    - {"total": 2, "advantage": 0, "keep": true, "terms": {"r": 2}, "metrics": {"m": 2}}

- name: step_flag_wins
  recipe: |
    input x: episode number
    reward r = x * train.step
  step: 7
  rollouts:
    - {"group": "g", "train_step": 2, "x": 1}
    - {"group": "g", "train_step": 5, "x": 1}
    - {"group": "g", "train_step": 2, "x": 3}
  expected:
    - {"total": 7, "advantage": -0.707106709758, "keep": true, "terms": {"r": 7}, "metrics": {}}
    - {"total": 7, "advantage": 0, "keep": true, "terms": {"r": 7}, "metrics": {}}
    - {"total": 21, "advantage": 0.707106709758, "keep": true, "terms": {"r": 21}, "metrics": {}}

- name: schedules
  recipe: |

    reward r = 0
    metric a = trapezoid(40, 50, 70, 80)
    metric b = ramp(50, 50)
    metric c = cosine_decay(40, 80)
  rollouts:
    - {"train_step": 0}
    - {"train_step": 40}
    - {"train_step": 45}
    - {"train_step": 50}
    - {"train_step": 70}
    - {"train_step": 72}
    - {"train_step": 80}
    - {"train_step": 1000}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 0, "c": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 0, "c": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.5, "b": 0, "c": 0.961939766256}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1, "b": 1, "c": 0.853553390593}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1, "b": 1, "c": 0.146446609407}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.8, "b": 1, "c": 0.0954915028125}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 1, "c": 0}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 1, "c": 0}}

- name: scans
  recipe: |
    input s: step number
    reward r = 0
    metric a = discounted(s, 0.9)
    metric b = running_sum(s)
    metric c = previous(s, -7)
    metric d = next(s, episode.steps)
    metric e = discounted(s, 0)
    metric f = previous(s > 0, false)
  rollouts:
    - {"group": "a", "s": [1, 0, 2.5, -1]}
    - {"group": "b", "s": [4]}
    - {"group": "a", "s": []}
    - {"group": "b", "s": [0.5, 0.5]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [2.296, 1.44, 1.6, -1], "b": [1, 1, 3.5, 2.5], "c": [-7, 1, 0, 2.5], "d": [0, 2.5, -1, 4], "e": [1, 0, 2.5, -1], "f": [false, true, false, true]}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [4], "b": [4], "c": [-7], "d": [1], "e": [4], "f": [false]}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [], "b": [], "c": [], "d": [], "e": [], "f": []}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": [0.95, 0.5], "b": [0.5, 1], "c": [-7, 0.5], "d": [0.5, 2], "e": [0.5, 0.5], "f": [false, true]}}

- name: gae
  recipe: |
    use agent
    reward r = agent.success
    advantage = gae(step_total, agent.value, gamma = 0.9, lambda = 0.8)
  rollouts:
    - {"group": "g", "success": true, "value": [0.2, 0.5, 0.9]}
    - {"group": "g", "success": false, "value": [0.4]}
  expected:
    - {"total": 1, "advantage": [0.52504, 0.382, 0.1], "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 0, "advantage": [-0.4], "keep": true, "terms": {"r": 0}, "metrics": {}}

- name: terms_at_every_level
  recipe: |
    input x: episode number
    input s: step number
    input k: token number
    reward a = x
    reward b = s
    reward c = k
    reward d = group.size
    reward e = each_step(-0.5)
    metric tokens = token_total
    metric place = token.index
    metric count = step.tokens
    metric all = episode.tokens
    advantage = discounted(token_total, 0.5)
  rollouts:
    - {"group": "a", "x": 2, "steps": [{"s": 1, "tokens": [{"k": 1}, {"k": 2}]}, {"s": 0.5, "tokens": []}, {"s": 3, "tokens": [{"k": -4}]}]}
    - {"group": "a", "x": 5, "steps": []}
    - {"group": "a", "x": 1, "steps": [{"s": 2, "tokens": [{"k": 0.25}]}]}
  expected:
    - {"total": 7, "advantage": [[3.125, 4.25], [], [3.5]], "keep": true, "step_total": [3.5, 0, 3.5], "terms": {"a": 2, "b": 4.5, "c": -1, "d": 3, "e": -1.5}, "metrics": {"tokens": [[1, 2.5], [], [3.5]], "place": [[0, 1], [], [2]], "count": [2, 0, 1], "all": 3}}
    - {"total": 8, "advantage": [], "keep": true, "step_total": [], "terms": {"a": 5, "b": 0, "c": 0, "d": 3, "e": 0}, "metrics": {"tokens": [], "place": [], "count": [], "all": 0}}
    - {"total": 5.75, "advantage": [[5.75]], "keep": true, "step_total": [5.75], "terms": {"a": 1, "b": 2, "c": 0.25, "d": 3, "e": -0.5}, "metrics": {"tokens": [[5.75]], "place": [[0]], "count": [1], "all": 1}}

- name: token_counts
  recipe: |

    reward r = 0
    metric a = episode.tokens
    metric b = sum(each_token(0.5) per episode)
    metric c = episode.steps
  rollouts:
    - {"tokens": 3}
    - {"steps": [{"tokens": 2}, {"tokens": 5}]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 3, "b": 1.5, "c": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 7, "b": 3.5, "c": 2}}

- name: episode_token_count
  recipe: |
    input s: step number
    reward r = 0
    metric a = episode.tokens / sum(s per episode)
  rollouts:
    - {"tokens": 30, "steps": [{"s": 1}, {"s": 2}]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 10}}

- name: unread_array_counts_steps
  recipe: |
    input s: step number
    reward r = each_step(1)
  rollouts:
    - {"s": [0, 1, 0]}
    - {"s": 4}
  expected:
    - {"total": 3, "advantage": 0, "keep": true, "step_total": [1, 1, 1], "terms": {"r": 3}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "step_total": [1], "terms": {"r": 1}, "metrics": {}}

- name: group_input
  recipe: |
    input d: group number
    input x: episode number
    reward r = x / d
  rollouts:
    - {"group": "g", "x": 1, "d": 4}
    - {"group": "g", "x": 2, "d": 4}
    - {"group": "h", "x": 3, "d": 2}
  expected:
    - {"total": 0.25, "advantage": -0.707102781209, "keep": true, "terms": {"r": 0.25}, "metrics": {}}
    - {"total": 0.5, "advantage": 0.707102781209, "keep": true, "terms": {"r": 0.5}, "metrics": {}}
    - {"total": 1.5, "advantage": 0, "keep": true, "terms": {"r": 1.5}, "metrics": {}}

- name: optional
  recipe: |
    input j: episode number? in [0, 10]
    reward r = default(j, 0)
    keep = present(j)
  rollouts:
    - {"group": "g", "j": 2}
    - {"group": "g", "j": 2}
    - {"group": "g", "j": 2}
    - {"group": "g", "j": null}
    - {"group": "h", "j": 8}
    - {"group": "h", "j": 9}
    - {"group": "h", "j": 7}
    - {"group": "h"}
  expected:
    - {"total": 2, "advantage": 0, "keep": true, "terms": {"r": 2}, "metrics": {}}
    - {"total": 2, "advantage": 0, "keep": true, "terms": {"r": 2}, "metrics": {}}
    - {"total": 2, "advantage": 0, "keep": true, "terms": {"r": 2}, "metrics": {}}
    - {"total": 0, "advantage": 0, "keep": false, "terms": {"r": 0}, "metrics": {}}
    - {"total": 8, "advantage": 0, "keep": true, "terms": {"r": 8}, "metrics": {}}
    - {"total": 9, "advantage": 0.999999000001, "keep": true, "terms": {"r": 9}, "metrics": {}}
    - {"total": 7, "advantage": -0.999999000001, "keep": true, "terms": {"r": 7}, "metrics": {}}
    - {"total": 0, "advantage": 0, "keep": false, "terms": {"r": 0}, "metrics": {}}

- name: given
  recipe: |
    use math
    use agent
    reward r = math.correct + agent.early
    reward loops = -agent.repeated
  rollouts:
    - {"group": 1, "$given": {"math.correct": true, "agent.early": 0.5}, "steps": [{"$given": {"agent.repeated": true}}]}
    - {"group": 1, "$given": {"math.correct": false, "agent.early": 1}, "steps": [{"$given": {"agent.repeated": false}}]}
  expected:
    - {"total": 0.5, "advantage": -0.707104781192, "keep": true, "step_total": [0.5], "terms": {"r": 1.5, "loops": -1}, "metrics": {}}
    - {"total": 1, "advantage": 0.707104781192, "keep": true, "step_total": [1], "terms": {"r": 1, "loops": 0}, "metrics": {}}

- name: modules
  recipe: |
    use "./base.reward" as base
    reward half = base.total / 2
    reward one = base.terms.b * base.double(1)
  set: {"base.w": 3}
  files:
    base.reward: |
      input x: episode number
      param w = 1
      fn double(a) = 2 * a
      reward a = w * x
      reward b = x
      keep = false
  rollouts:
    - {"group": "g", "x": 1}
    - {"group": "g", "x": 3}
  expected:
    - {"total": 4, "advantage": -0.707106656187, "keep": true, "terms": {"half": 2, "one": 2}, "metrics": {}}
    - {"total": 12, "advantage": 0.707106656187, "keep": true, "terms": {"half": 6, "one": 6}, "metrics": {}}

- name: logits
  recipe: |
    input l: token logits
    reward r = 0
    metric h = entropy(l)
    metric a = top1(l)
    metric b = top2(l)
    metric n = choices(l)
  rollouts:
    - {"tokens": [{"l": [0, 0, 0, 0, 0]}, {"l": [1, 3, 3, -2, 0]}, {"l": [1000, 999, -1000, 0, 0]}, {"l": [-.inf, 0.5, -.inf, -0.5, -.inf]}, {"l": [-5000, -5001, -5002, -5003, -5000.5]}, {"l": [0, 0, 0, 0, 90]}]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"h": [[1.60943791243, 0.991753565857, 0.582203108888, 0.582203108888, 1.27517543865, 2.94984454464e-37]], "a": [[0.2, 0.45623345641, 0.73105857863, 0.73105857863, 0.463063196317, 1]], "b": [[0.2, 0.45623345641, 0.26894142137, 0.26894142137, 0.280862025951, 8.19401262399e-40]], "n": [[5, 5, 5, 5, 5, 5]]}}

- name: logits_odd_width
  recipe: |
    input l: token logits
    reward r = 0
    metric h = entropy(l)
    metric a = top1(l)
    metric b = top2(l)
    metric n = choices(l)
  rollouts:
    - {"tokens": [{"l": [0, 3.37, 3.64, 0.56, -3.03, -3.84, -1.12, 2.63, 3.96, 1.65, -2.18, -4, -2.15, 1.68, 3.96, 2.6, -1.15, -3.85, -3, 0.6, 3.65, 3.35, -0.04, -3.38, -3.62, -0.53, 3.05, 3.83, 1.08, -2.65, -3.95, -1.62, 2.21, 4, 2.12, -1.71, -3.97, -2.57, 1.19, 3.86, 2.98, -0.63, -3.67, -3.33, 0.07, 3.4, 3.61, 0.49, -3.07, -3.82, -1.05, 2.68, 3.95, 1.58, -2.24, -4, -2.09, 1.74, 3.97, 2.55, -1.22, -3.86, -2.96, 0.67, 3.68, 3.31, -0.11]}, {"l": [0, 2.39, -3.84, 3.75, -2.18, -0.27, 2.6, -3.9, 3.65, -1.95, -0.53, 2.8, -3.95, 3.54, -1.71, -0.79, 2.98, -3.98, 3.4, -1.47, -1.05, 3.15, -4, 3.26, -1.22, -1.3, 3.31, -4, 3.1, -0.96, -1.55, 3.45, -3.98, 2.92, -0.7, -1.79, 3.58, -3.94, 2.73, -0.44, -2.03, 3.69, -3.88, 2.53, -0.18, -2.25, 3.78, -3.81, 2.32, 0.09, -2.46, 3.86, -3.72, 2.1, 0.35, -2.67, 3.92, -3.61, 1.87, 0.62, -2.86, 3.96, -3.49, 1.63, 0.88, -3.04, 3.99]}]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"h": [[3.20789592561, 3.23215066492]], "a": [[0.0698750161999, 0.0719230181259]], "b": [[0.0678098973778, 0.0697973716996]], "n": [[67, 67]]}}

- name: top_logprobs
  recipe: |
    input l: token logits
    reward r = 0
    metric h = entropy(l)
    metric a = top1(l)
    metric b = top2(l)
    metric n = choices(l)
  rollouts:
    - {"tokens": [{"l": {"top_logprobs": [-1.2, -0.5, -3]}}, {"l": {"top_logprobs": [0]}}, {"l": {"top_logprobs": [-0.1]}}]}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"h": [[0.948259494203, 0, 0.314322165771]], "a": [[0.606530659713, 1, 0.904837418036]], "b": [[0.301194211912, 0, 0]], "n": [[4, 2, 2]]}}

- name: text
  recipe: |
    input t: episode text
    reward r = 0
    metric a = chars(t)
    metric b = words(t)
    metric c = contains(t, "é")
    metric d = contains(t, "")
    metric e = lower(trim(t)) == "ünï 😀"
    metric f = repetition(t, 2)
  rollouts:
    - {"group": "g", "t": ""}
    - {"group": "g", "t": "  ÜNÏ 😀\n"}
    - {"group": "g", "t": "café\u00a0au\tlait"}
    - {"group": "g", "t": "go on Go on go ON"}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0, "b": 0, "c": false, "d": false, "e": false, "f": 0}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 8, "b": 2, "c": false, "d": false, "e": true, "f": 0}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 12, "b": 3, "c": true, "d": false, "e": false, "f": 0}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 17, "b": 6, "c": false, "d": false, "e": false, "f": 0.6}}

- name: patterns
  recipe: |
    input t: episode text
    reward r = 0
    metric a = matches(t, r"^<a>.*</a>$")
    metric b = count_matches(t, r"\d*")
    metric c = extract(t, r"<a>(.*?)</a>") == "2"
    metric d = matches(t, r"(?im)^b$")
    metric e = extract(t, r'"(\w+)"') == "x"
    metric f = chars(replace(t, r"\d+", "$0"))
  rollouts:
    - {"group": "g", "t": "<a>1\n</a><a>2</a>"}
    - {"group": "g", "t": "<a>12</a>\n"}
    - {"group": "g", "t": "a\nB\nc"}
    - {"group": "g", "t": "say \"x\" 345"}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": true, "b": 2, "c": true, "d": false, "e": false, "f": 19}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": false, "b": 1, "c": false, "d": false, "e": false, "f": 10}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": false, "b": 0, "c": false, "d": true, "e": false, "f": 5}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": false, "b": 1, "c": false, "d": false, "e": true, "f": 10}}

- name: boxed
  recipe: |
    input t: episode text
    reward r = 0
    metric a = chars(boxed(t))
  rollouts:
    - {"group": "g", "t": "\\boxed{\\frac{1}{2}}"}
    - {"group": "g", "t": "\\boxed{1} then \\boxed{22"}
    - {"group": "g", "t": "none"}
    - {"group": "g", "t": "\\boxed{a}\\boxed{bcd}"}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 11}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 3}}

- name: to_number
  recipe: |
    input t: episode text
    reward r = 0
    metric a = default(to_number(t), -1)
  rollouts:
    - {"group": "g", "t": "1,200"}
    - {"group": "g", "t": " 7/10 "}
    - {"group": "g", "t": "(3 + 4) * 2"}
    - {"group": "g", "t": "1/0"}
    - {"group": "g", "t": "many"}
    - {"group": "g", "t": ""}
    - {"group": "g", "t": "-2.5"}
    - {"group": "g", "t": 18}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 1200}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 0.7}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 14}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -1}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": -2.5}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": 18}}

- name: lists
  recipe: |
    input t: episode text
    input l: episode list
    reward r = 0
    metric a = any(t == g for g in l)
    metric b = mean(chars(g) for g in l where g != "")
    metric c = size(l)
    metric d = overlap(find_all(t, r"\d+"), l)
    metric e = all(contains(t, g) for g in l)
  rollouts:
    - {"group": "g", "t": "b", "l": ["a", "b", ""]}
    - {"group": "g", "t": "3 * 3 + 4", "l": [3, 4, 4]}
    - {"group": "g", "t": "", "l": []}
    - {"group": "g", "t": "one", "l": "one"}
  expected:
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": true, "b": 1, "c": 3, "d": 0, "e": false}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": false, "b": 1, "c": 3, "d": 2, "e": true}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": false, "b": 0, "c": 0, "d": 0, "e": true}}
    - {"total": 0, "advantage": 0, "keep": true, "terms": {"r": 0}, "metrics": {"a": true, "b": 3, "c": 1, "d": 0, "e": true}}

- name: forecast_by_step
  recipe: |
    use agent
    reward r = agent.success
    forecast(2) = agent.success * agent.valid / max(count(agent.success per group), 1)
  rollouts:
    - {"group": "g", "success": true, "valid": [true, false]}
    - {"group": "g", "success": true, "valid": [true]}
    - {"group": "g", "success": false, "valid": [true]}
  expected:
    - {"total": 1, "advantage": 0.577349269191, "keep": true, "forecast": {"chunk": 2, "weight": [0.5, 0]}, "terms": {"r": 1}, "metrics": {}}
    - {"total": 1, "advantage": 0.577349269191, "keep": true, "forecast": {"chunk": 2, "weight": [0.5]}, "terms": {"r": 1}, "metrics": {}}
    - {"total": 0, "advantage": -1.15469853838, "keep": true, "forecast": {"chunk": 2, "weight": [0]}, "terms": {"r": 0}, "metrics": {}}

- name: recipe_self_guide
  recipe: |
    # Self-Guide: the agent's verdict on its own steps, trusted only in mid-training.
    use agent
    use self_eval

    goal = agent.success
    assume episode.steps <= horizon

    param horizon = 50
    param scale = 0.1 in [0, 1]

    reward outcome = agent.success
    reward guidance = trapezoid(40, 50, 70, 80) * scale * self_eval.guidance
  step: 47
  rollouts:
    - {"group": "task-0", "success": false, "score": 0, "steps": [{"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.67, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [0.1, 0.5, -3.4, -7.3, -2.3]}, {"logits": [-2.8, 1.5, -1.8, -3.3, 3.4]}, {"logits": [-4.3, -0.1, 1.3, -1.4, 4]}]}]}
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "hall", "action": "look", "progress": 0, "valid": true, "value": 0.33, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.8, -0.6, -1.1, 2.8, -2.2]}, {"logits": [-0.4, -4.3, 0.3, -3.5, -3.4]}, {"logits": [4.5, 1.2, -0.3, 0.1, -3.2]}]}, {"observation": "kitchen", "action": "take", "progress": 0, "valid": true, "value": 0.92, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-1.9, 2.6, -2.1, -0.8, -2.6]}, {"logits": [-4, 1.5, -3.5, 2, -1.9]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": false, "value": 0.71, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 2.3, 2.6, -1.1, 3.3]}, {"logits": [1.7, -0.7, -4.3, 1.2, 3.1]}, {"logits": [2.7, 1, -0.2, 1.4, 0.7]}]}, {"observation": "shed", "action": "look", "progress": 0.5, "valid": true, "value": 0.21, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [-0.7, 0, -0.7, -1, 1.2]}, {"logits": [1, 0.1, 0.5, 0.2, 1.7]}, {"logits": [-0.9, 3.3, 3.4, -0.2, -2.4]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.25, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [2.6, -1.1, -0.0, -1.6, -1.7]}, {"logits": [0.1, -2.6, -0.9, 1.5, 0.4]}]}]}
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "hall", "action": "look", "progress": 0.5, "valid": false, "value": 0.02, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.1, -0.1, 1.5, -0.4, -1.6]}, {"logits": [-1.3, 2.5, 0.3, 0.4, 0.5]}]}, {"observation": "hall", "action": "look", "progress": 0, "valid": true, "value": 0.45, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [0.2, 2.2, -0.0, 2.7, -2.6]}]}, {"observation": "shed", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-2.5, -0.9, 0.8, -0.9, -0.1]}]}, {"observation": "hall", "action": "look", "progress": 0, "valid": true, "value": 0.23, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [-1.1, -1.9, -1.9, -0.4, -1.3]}, {"logits": [-3.1, 0.9, 3.5, -0.4, 0.2]}, {"logits": [-3.5, -2.2, 2.4, -1.1, 2.6]}]}]}
    - {"group": "task-1", "success": true, "score": 0, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.98, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-1.4, 1.5, -1.5, 1.1, 0.8]}]}, {"observation": "shed", "action": "look", "progress": 1, "valid": true, "value": 0.64, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-0.2, -0.1, 1.7, 0.3, -0.2]}, {"logits": [-1.4, -1, 0.1, -2.2, 2.3]}, {"logits": [1.2, 1.4, 1.2, -1, 2]}]}, {"observation": "kitchen", "action": "take", "progress": 1, "valid": false, "value": 0.69, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [1.9, -0.4, -2.3, -1.4, 1.7]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.48, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.4, 1.4, -1.5, 0.1, -2.7]}, {"logits": [1.3, 2.3, -1.3, 0.4, -0.8]}, {"logits": [-4.3, 5.5, 1.3, 1.7, 0.8]}]}, {"observation": "shed", "action": "take", "progress": 0, "valid": true, "value": 0.3, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [0.3, 0.8, 1.5, 3.3, 4.9]}, {"logits": [2.1, -0.4, -0.7, 1.3, -1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.25, "steps": [{"observation": "kitchen", "action": "take", "progress": 0, "valid": true, "value": 0.72, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-0.1, -2.3, -0.1, -2.6, 1.8]}, {"logits": [2.9, -1.2, -5, 0.9, -1.6]}]}, {"observation": "shed", "action": "look", "progress": 0, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.9, -3.1, 0.7, 2.2, -1.9]}, {"logits": [0.1, -0.3, 3, -1.1, -3.4]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.92, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.7, 1.8, 2.1, -1.4, 0.6]}, {"logits": [-2.1, -0.9, 1.5, 5, 0.1]}, {"logits": [0.1, -3.8, 0.3, -1.8, -2.8]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.88, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.4, -1.2, 0.3, -4.7, 1.5]}]}]}
    - {"group": "task-1", "success": false, "score": 0.25, "steps": [{"observation": "hall", "action": "go", "progress": 1, "valid": false, "value": 0.68, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [-0.0, -4.9, -1.8, -1.7, 1.8]}, {"logits": [-1.6, 1.5, 1.2, -1.2, -1.4]}]}]}
  expected:
    - {"total": 0, "advantage": -1.13472293329, "keep": true, "step_total": [0], "terms": {"outcome": 0, "guidance": 0}, "metrics": {}}
    - {"total": 1.07, "advantage": 0.752562359903, "keep": true, "step_total": [-0.07, 0, 0, 0.07, 1.07], "terms": {"outcome": 1, "guidance": 0.07}, "metrics": {}}
    - {"total": 0.86, "advantage": 0.382160573388, "keep": true, "step_total": [-0.07, -0.07, 0.07, 0.93], "terms": {"outcome": 1, "guidance": -0.14}, "metrics": {}}
    - {"total": 1, "advantage": 0.634832960173, "keep": true, "step_total": [0, 0, 0.07, 0, 0.93], "terms": {"outcome": 1, "guidance": 0}, "metrics": {}}
    - {"total": 0.93, "advantage": 0.517890046457, "keep": true, "step_total": [0, 0, -0.07, 1], "terms": {"outcome": 1, "guidance": -0.07}, "metrics": {}}
    - {"total": -0.07, "advantage": -1.15272300663, "keep": true, "step_total": [-0.07], "terms": {"outcome": 0, "guidance": -0.07}, "metrics": {}}

- name: recipe_dapo
  recipe: |
    # DAPO: a soft penalty near the length limit, and no training on groups that all agree.
    use math

    goal = math.correct

    param limit = 20_480
    param buffer = 4096

    reward correct = 2 * math.correct - 1
    reward overlong = -clip((episode.tokens - (limit - buffer)) / buffer, 0, 1)

    keep = std(math.correct per group) > 0
  rollouts:
    - {"group": "g", "completion": "Step 1: add.\nStep 2: halve.\n\\boxed{\\frac{1}{2}}", "answer": "0.5", "tokens": 100}
    - {"group": "g", "completion": "1. guess\n2. check\nThe answer is 3.", "answer": "0.5", "tokens": 18432}
    - {"group": "g", "completion": "", "answer": "0.5", "tokens": 0}
    - {"group": "g", "completion": "<think>\\boxed{0.5} maybe", "answer": "0.5", "tokens": 30000}
    - {"group": "easy", "completion": "#### 7", "answer": "#### 7", "tokens": 10}
    - {"group": "easy", "completion": "A: 7", "answer": 7, "tokens": 20000}
  expected:
    - {"total": 1, "advantage": 1.42587847934, "keep": true, "terms": {"correct": 1, "overlong": 0}, "metrics": {}}
    - {"total": -1.5, "advantage": -0.475292826448, "keep": true, "terms": {"correct": -1, "overlong": -0.5}, "metrics": {}}
    - {"total": -1, "advantage": -0.0950585652896, "keep": true, "terms": {"correct": -1, "overlong": 0}, "metrics": {}}
    - {"total": -2, "advantage": -0.855527087606, "keep": true, "terms": {"correct": -1, "overlong": -1}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": false, "terms": {"correct": 1, "overlong": 0}, "metrics": {}}
    - {"total": 0.1171875, "advantage": 0, "keep": false, "terms": {"correct": 1, "overlong": -0.8828125}, "metrics": {}}

- name: recipe_derl_math
  recipe: |
    # DERL's four math primitives, weighted so that no wrong answer outranks a right one.
    use math

    goal = math.correct

    reward correct = math.correct
    reward box = 0.1 * math.has_box
    reward stepwise = 0.05 * math.stepwise
    reward mention = 0.1 * math.mentions_answer
  rollouts:
    - {"group": "g", "completion": "Step 1: add.\nStep 2: halve.\n\\boxed{\\frac{1}{2}}", "answer": "0.5", "tokens": 100}
    - {"group": "g", "completion": "1. guess\n2. check\nThe answer is 3.", "answer": "0.5", "tokens": 18432}
    - {"group": "g", "completion": "", "answer": "0.5", "tokens": 0}
    - {"group": "g", "completion": "<think>\\boxed{0.5} maybe", "answer": "0.5", "tokens": 30000}
    - {"group": "easy", "completion": "#### 7", "answer": "#### 7", "tokens": 10}
    - {"group": "easy", "completion": "A: 7", "answer": 7, "tokens": 20000}
  expected:
    - {"total": 1.15, "advantage": 1.48130941678, "keep": true, "terms": {"correct": 1, "box": 0.1, "stepwise": 0.05, "mention": 0}, "metrics": {}}
    - {"total": 0.05, "advantage": -0.555491031294, "keep": true, "terms": {"correct": 0, "box": 0, "stepwise": 0.05, "mention": 0}, "metrics": {}}
    - {"total": 0, "advantage": -0.648072869843, "keep": true, "terms": {"correct": 0, "box": 0, "stepwise": 0, "mention": 0}, "metrics": {}}
    - {"total": 0.2, "advantage": -0.277745515647, "keep": true, "terms": {"correct": 0, "box": 0.1, "stepwise": 0, "mention": 0.1}, "metrics": {}}
    - {"total": 1.1, "advantage": 0, "keep": true, "terms": {"correct": 1, "box": 0, "stepwise": 0, "mention": 0.1}, "metrics": {}}
    - {"total": 1.1, "advantage": 0, "keep": true, "terms": {"correct": 1, "box": 0, "stepwise": 0, "mention": 0.1}, "metrics": {}}

- name: recipe_mise
  recipe: |
    # MISE: hindsight self-evaluation, held to the truth by a calibration reward.
    use agent
    use self_eval

    goal = agent.success
    assume episode.steps <= horizon

    param horizon = 50

    reward outcome = agent.success
    reward hindsight = self_eval.hindsight / 2
    reward calibration = each_step(calibration(agent.score, self_eval.approval))

    metric overconfidence = self_eval.approval - agent.score
  rollouts:
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "shed", "action": "go", "progress": 0, "valid": true, "value": 0.91, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 6.6, -3.7, 0.7, -2.8]}, {"logits": [0.4, 1.7, 2.3, 1.6, -1.8]}, {"logits": [-0.2, -3, 3.1, 1.3, -1.4]}]}, {"observation": "hall", "action": "go", "progress": 1, "valid": true, "value": 0.92, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.9, -0.4, -2.6, 1, -0.2]}, {"logits": [-0.4, 0.4, -1.5, 0, -1.6]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.53, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-3.1, -1.9, -4.2, 3.8, -4.8]}, {"logits": [-0.6, -1.1, 3.3, -4, 2.1]}]}]}
    - {"group": "task-0", "success": false, "score": 0.25, "steps": [{"observation": "kitchen", "action": "go", "progress": 0, "valid": true, "value": 0.85, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.5, 0.6, -2, 1, 1.4]}, {"logits": [0.5, -4, 2.7, 0.8, 3.1]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 1, "assessment": "neutral", "hindsight": -1, "tokens": [{"logits": [0.9, 1.9, 1.6, 5.1, -1.7]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.04, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [4.1, -1.1, -1.6, 1.5, -2.9]}, {"logits": [-0.4, -2.1, -1.4, -3.5, -3.3]}]}, {"observation": "shed", "action": "go", "progress": 1, "valid": true, "value": 0.72, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-2.5, -0.3, 2.1, 0.1, -0.4]}, {"logits": [-0.2, -2.1, -1.9, 2.6, 1]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.8, 1.1, 1.5, -0.3, -2.6]}, {"logits": [0.7, -0.8, 1.7, -0.7, 1.8]}, {"logits": [-1.4, -1, -2.5, 2.4, 2.6]}]}]}
    - {"group": "task-0", "success": false, "score": 0.5, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [0.4, -3.9, -2.9, -0.6, -1.3]}]}, {"observation": "hall", "action": "look", "progress": 0.5, "valid": true, "value": 0.22, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.1, -0.5, 1.7, -0.5, 1.3]}]}, {"observation": "kitchen", "action": "go", "progress": 0, "valid": false, "value": 0.35, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.2, -3.9, -0.4, -2.8, 0.6]}, {"logits": [-0.7, 2.5, 2, 0.5, 0.7]}]}, {"observation": "shed", "action": "take", "progress": 1, "valid": true, "value": 0.99, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [2.2, -3.2, 0.9, -0.1, -5.1]}, {"logits": [-4, -1.1, 2.5, -3, 1]}, {"logits": [-0.2, 0, 0.5, 0.8, -2.3]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.75, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.3, -2.1, -4.1, 2.4, -1.4]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0, "valid": true, "value": 0.89, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-1.2, 1.2, -4.4, 1.3, -3.5]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0.5, "valid": true, "value": 0.52, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [0, -0.1, 1, 0.4, 0.5]}, {"logits": [0.5, 3.9, -0.6, 2, 1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.5, "steps": [{"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.36, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [1.8, 1.8, -0.4, -1.9, 1.1]}, {"logits": [0.6, -1.9, 1.9, 0.4, -1.9]}]}]}
  expected:
    - {"total": 0.7, "advantage": -1.05070196508, "keep": true, "step_total": [0.233333333333, 0.233333333333, 0.233333333333], "terms": {"outcome": 1, "hindsight": 0.5, "calibration": -0.8}, "metrics": {"overconfidence": 0.416666666667}}
    - {"total": 3.5, "advantage": 0.11060020685, "keep": true, "step_total": [0.3, 0.3, 1.3, 1.3, 0.3], "terms": {"outcome": 0, "hindsight": -0.5, "calibration": 4}, "metrics": {"overconfidence": 0.15}}
    - {"total": 5.5, "advantage": 0.940101758228, "keep": true, "step_total": [0.5, 1.5, 1.5, 0.5, 1.5], "terms": {"outcome": 0, "hindsight": 0.5, "calibration": 5}, "metrics": {"overconfidence": 0.1}}
    - {"total": -0.5, "advantage": -0.977053650818, "keep": true, "step_total": [-0.5], "terms": {"outcome": 1, "hindsight": -0.5, "calibration": -1}, "metrics": {"overconfidence": -1}}
    - {"total": 2.5, "advantage": 1.0214651804, "keep": true, "step_total": [2.5], "terms": {"outcome": 1, "hindsight": 0.5, "calibration": 1}, "metrics": {"overconfidence": 0}}
    - {"total": 0.9, "advantage": -0.0444115295827, "keep": true, "step_total": [0.9], "terms": {"outcome": 1, "hindsight": 0.5, "calibration": -0.6}, "metrics": {"overconfidence": 0.5}}

- name: recipe_selaur
  recipe: |
    # SELAUR: a confident success earns most, a confident failure least.
    use agent
    use uncertainty

    goal = agent.success
    assume episode.steps <= horizon

    param horizon = 50
    param caution = 0.5 in [0, 1]
    param curiosity = 0.5 in [0, 1]

    reward outcome = agent.success / (1 + caution * uncertainty.of_episode)

    # A failure's reward goes to the steps where the policy was unsure.
    reward explore = (not agent.success) * curiosity * uncertainty.of_step / max(episode.steps, 1)
  rollouts:
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "shed", "action": "go", "progress": 0, "valid": true, "value": 0.91, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 6.6, -3.7, 0.7, -2.8]}, {"logits": [0.4, 1.7, 2.3, 1.6, -1.8]}, {"logits": [-0.2, -3, 3.1, 1.3, -1.4]}]}, {"observation": "hall", "action": "go", "progress": 1, "valid": true, "value": 0.92, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.9, -0.4, -2.6, 1, -0.2]}, {"logits": [-0.4, 0.4, -1.5, 0, -1.6]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.53, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-3.1, -1.9, -4.2, 3.8, -4.8]}, {"logits": [-0.6, -1.1, 3.3, -4, 2.1]}]}]}
    - {"group": "task-0", "success": false, "score": 0.25, "steps": [{"observation": "kitchen", "action": "go", "progress": 0, "valid": true, "value": 0.85, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.5, 0.6, -2, 1, 1.4]}, {"logits": [0.5, -4, 2.7, 0.8, 3.1]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 1, "assessment": "neutral", "hindsight": -1, "tokens": [{"logits": [0.9, 1.9, 1.6, 5.1, -1.7]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.04, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [4.1, -1.1, -1.6, 1.5, -2.9]}, {"logits": [-0.4, -2.1, -1.4, -3.5, -3.3]}]}, {"observation": "shed", "action": "go", "progress": 1, "valid": true, "value": 0.72, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-2.5, -0.3, 2.1, 0.1, -0.4]}, {"logits": [-0.2, -2.1, -1.9, 2.6, 1]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.8, 1.1, 1.5, -0.3, -2.6]}, {"logits": [0.7, -0.8, 1.7, -0.7, 1.8]}, {"logits": [-1.4, -1, -2.5, 2.4, 2.6]}]}]}
    - {"group": "task-0", "success": false, "score": 0.5, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [0.4, -3.9, -2.9, -0.6, -1.3]}]}, {"observation": "hall", "action": "look", "progress": 0.5, "valid": true, "value": 0.22, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.1, -0.5, 1.7, -0.5, 1.3]}]}, {"observation": "kitchen", "action": "go", "progress": 0, "valid": false, "value": 0.35, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.2, -3.9, -0.4, -2.8, 0.6]}, {"logits": [-0.7, 2.5, 2, 0.5, 0.7]}]}, {"observation": "shed", "action": "take", "progress": 1, "valid": true, "value": 0.99, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [2.2, -3.2, 0.9, -0.1, -5.1]}, {"logits": [-4, -1.1, 2.5, -3, 1]}, {"logits": [-0.2, 0, 0.5, 0.8, -2.3]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.75, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.3, -2.1, -4.1, 2.4, -1.4]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0, "valid": true, "value": 0.89, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-1.2, 1.2, -4.4, 1.3, -3.5]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0.5, "valid": true, "value": 0.52, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [0, -0.1, 1, 0.4, 0.5]}, {"logits": [0.5, 3.9, -0.6, 2, 1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.5, "steps": [{"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.36, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [1.8, 1.8, -0.4, -1.9, 1.1]}, {"logits": [0.6, -1.9, 1.9, 0.4, -1.9]}]}]}
  expected:
    - {"total": 0.83272805241, "advantage": 1.15373385225, "keep": true, "step_total": [0, 0, 0.83272805241], "terms": {"outcome": 0.83272805241, "explore": 0}, "metrics": {}}
    - {"total": 0.214890805028, "advantage": -0.617707032829, "keep": true, "step_total": [0.0673104464004, 0.01416171449, 0.035100919807, 0.0357142830704, 0.0626034412605], "terms": {"outcome": 0, "explore": 0.214890805028}, "metrics": {}}
    - {"total": 0.243378957608, "advantage": -0.536026819417, "keep": true, "step_total": [0.0535389581136, 0.071473728806, 0.0574540410893, 0.0505599752371, 0.0103522543619], "terms": {"outcome": 0, "explore": 0.243378957608}, "metrics": {}}
    - {"total": 0.750716916317, "advantage": -0.75328904503, "keep": true, "step_total": [0.750716916317], "terms": {"outcome": 0.750716916317, "explore": 0}, "metrics": {}}
    - {"total": 0.776776318606, "advantage": 1.13445177796, "keep": true, "step_total": [0.776776318606], "terms": {"outcome": 0.776776318606, "explore": 0}, "metrics": {}}
    - {"total": 0.755853950571, "advantage": -0.381162732927, "keep": true, "step_total": [0.755853950571], "terms": {"outcome": 0.755853950571, "explore": 0}, "metrics": {}}

- name: recipe_selaur_ppo
  recipe: |
    # SELAUR's rewards under PPO, with a critic's value for each step.
    use agent
    use "./selaur.reward" as selaur

    goal = agent.success
    # Without a step, the outcome would have nowhere to land.
    assume episode.steps >= 1

    reward shaped = selaur.step_total

    advantage = whiten(gae(step_total, agent.value, gamma = 0.99, lambda = 0.95))
  files:
    selaur.reward: |
      # SELAUR: a confident success earns most, a confident failure least.
      use agent
      use uncertainty

      goal = agent.success
      assume episode.steps <= horizon

      param horizon = 50
      param caution = 0.5 in [0, 1]
      param curiosity = 0.5 in [0, 1]

      reward outcome = agent.success / (1 + caution * uncertainty.of_episode)

      # A failure's reward goes to the steps where the policy was unsure.
      reward explore = (not agent.success) * curiosity * uncertainty.of_step / max(episode.steps, 1)
  rollouts:
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "shed", "action": "go", "progress": 0, "valid": true, "value": 0.91, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 6.6, -3.7, 0.7, -2.8]}, {"logits": [0.4, 1.7, 2.3, 1.6, -1.8]}, {"logits": [-0.2, -3, 3.1, 1.3, -1.4]}]}, {"observation": "hall", "action": "go", "progress": 1, "valid": true, "value": 0.92, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.9, -0.4, -2.6, 1, -0.2]}, {"logits": [-0.4, 0.4, -1.5, 0, -1.6]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.53, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-3.1, -1.9, -4.2, 3.8, -4.8]}, {"logits": [-0.6, -1.1, 3.3, -4, 2.1]}]}]}
    - {"group": "task-0", "success": false, "score": 0.25, "steps": [{"observation": "kitchen", "action": "go", "progress": 0, "valid": true, "value": 0.85, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.5, 0.6, -2, 1, 1.4]}, {"logits": [0.5, -4, 2.7, 0.8, 3.1]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 1, "assessment": "neutral", "hindsight": -1, "tokens": [{"logits": [0.9, 1.9, 1.6, 5.1, -1.7]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.04, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [4.1, -1.1, -1.6, 1.5, -2.9]}, {"logits": [-0.4, -2.1, -1.4, -3.5, -3.3]}]}, {"observation": "shed", "action": "go", "progress": 1, "valid": true, "value": 0.72, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-2.5, -0.3, 2.1, 0.1, -0.4]}, {"logits": [-0.2, -2.1, -1.9, 2.6, 1]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.8, 1.1, 1.5, -0.3, -2.6]}, {"logits": [0.7, -0.8, 1.7, -0.7, 1.8]}, {"logits": [-1.4, -1, -2.5, 2.4, 2.6]}]}]}
    - {"group": "task-0", "success": false, "score": 0.5, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [0.4, -3.9, -2.9, -0.6, -1.3]}]}, {"observation": "hall", "action": "look", "progress": 0.5, "valid": true, "value": 0.22, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.1, -0.5, 1.7, -0.5, 1.3]}]}, {"observation": "kitchen", "action": "go", "progress": 0, "valid": false, "value": 0.35, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.2, -3.9, -0.4, -2.8, 0.6]}, {"logits": [-0.7, 2.5, 2, 0.5, 0.7]}]}, {"observation": "shed", "action": "take", "progress": 1, "valid": true, "value": 0.99, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [2.2, -3.2, 0.9, -0.1, -5.1]}, {"logits": [-4, -1.1, 2.5, -3, 1]}, {"logits": [-0.2, 0, 0.5, 0.8, -2.3]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.75, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.3, -2.1, -4.1, 2.4, -1.4]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0, "valid": true, "value": 0.89, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-1.2, 1.2, -4.4, 1.3, -3.5]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0.5, "valid": true, "value": 0.52, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [0, -0.1, 1, 0.4, 0.5]}, {"logits": [0.5, 3.9, -0.6, 2, 1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.5, "steps": [{"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.36, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [1.8, 1.8, -0.4, -1.9, 1.1]}, {"logits": [0.6, -1.9, 1.9, 0.4, -1.9]}]}]}
  expected:
    - {"total": 0.83272805241, "advantage": [0.214533744276, 0.196759129632, 1.19224724143], "keep": true, "step_total": [0, 0, 0.83272805241], "terms": {"shaped": 0.83272805241}, "metrics": {}}
    - {"total": 0.214890805028, "advantage": [-0.898239896943, -1.51527355301, 0.782822492954, -1.00984082394, -0.0605048375742], "keep": true, "step_total": [0.0673104464004, 0.01416171449, 0.035100919807, 0.0357142830704, 0.0626034412605], "terms": {"shaped": 0.214890805028}, "metrics": {}}
    - {"total": 0.243378957608, "advantage": [0.783825447105, 0.59581141504, 0.0972084989791, -1.68672257471, -1.31837890492], "keep": true, "step_total": [0.0535389581136, 0.071473728806, 0.0574540410893, 0.0505599752371, 0.0103522543619], "terms": {"shaped": 0.243378957608}, "metrics": {}}
    - {"total": 0.750716916317, "advantage": [0.127636265881], "keep": true, "step_total": [0.750716916317], "terms": {"shaped": 0.750716916317}, "metrics": {}}
    - {"total": 0.776776318606, "advantage": [1.08156966759], "keep": true, "step_total": [0.776776318606], "terms": {"shaped": 0.776776318606}, "metrics": {}}
    - {"total": 0.755853950571, "advantage": [1.4165466882], "keep": true, "step_total": [0.755853950571], "terms": {"shaped": 0.755853950571}, "metrics": {}}

- name: recipe_cope
  recipe: |
    # CoPE: GRPO, plus learning to forecast the next actions of successful episodes.
    use agent

    goal = agent.success

    param chunk = 3 in [1, 16]
    param weight = 0.01 in [0, 1]

    reward outcome = agent.success

    forecast(chunk) = weight * agent.success
  rollouts:
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "shed", "action": "go", "progress": 0, "valid": true, "value": 0.91, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 6.6, -3.7, 0.7, -2.8]}, {"logits": [0.4, 1.7, 2.3, 1.6, -1.8]}, {"logits": [-0.2, -3, 3.1, 1.3, -1.4]}]}, {"observation": "hall", "action": "go", "progress": 1, "valid": true, "value": 0.92, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.9, -0.4, -2.6, 1, -0.2]}, {"logits": [-0.4, 0.4, -1.5, 0, -1.6]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.53, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-3.1, -1.9, -4.2, 3.8, -4.8]}, {"logits": [-0.6, -1.1, 3.3, -4, 2.1]}]}]}
    - {"group": "task-0", "success": false, "score": 0.25, "steps": [{"observation": "kitchen", "action": "go", "progress": 0, "valid": true, "value": 0.85, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.5, 0.6, -2, 1, 1.4]}, {"logits": [0.5, -4, 2.7, 0.8, 3.1]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 1, "assessment": "neutral", "hindsight": -1, "tokens": [{"logits": [0.9, 1.9, 1.6, 5.1, -1.7]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.04, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [4.1, -1.1, -1.6, 1.5, -2.9]}, {"logits": [-0.4, -2.1, -1.4, -3.5, -3.3]}]}, {"observation": "shed", "action": "go", "progress": 1, "valid": true, "value": 0.72, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-2.5, -0.3, 2.1, 0.1, -0.4]}, {"logits": [-0.2, -2.1, -1.9, 2.6, 1]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.8, 1.1, 1.5, -0.3, -2.6]}, {"logits": [0.7, -0.8, 1.7, -0.7, 1.8]}, {"logits": [-1.4, -1, -2.5, 2.4, 2.6]}]}]}
    - {"group": "task-0", "success": false, "score": 0.5, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [0.4, -3.9, -2.9, -0.6, -1.3]}]}, {"observation": "hall", "action": "look", "progress": 0.5, "valid": true, "value": 0.22, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.1, -0.5, 1.7, -0.5, 1.3]}]}, {"observation": "kitchen", "action": "go", "progress": 0, "valid": false, "value": 0.35, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.2, -3.9, -0.4, -2.8, 0.6]}, {"logits": [-0.7, 2.5, 2, 0.5, 0.7]}]}, {"observation": "shed", "action": "take", "progress": 1, "valid": true, "value": 0.99, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [2.2, -3.2, 0.9, -0.1, -5.1]}, {"logits": [-4, -1.1, 2.5, -3, 1]}, {"logits": [-0.2, 0, 0.5, 0.8, -2.3]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.75, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.3, -2.1, -4.1, 2.4, -1.4]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0, "valid": true, "value": 0.89, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-1.2, 1.2, -4.4, 1.3, -3.5]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0.5, "valid": true, "value": 0.52, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [0, -0.1, 1, 0.4, 0.5]}, {"logits": [0.5, 3.9, -0.6, 2, 1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.5, "steps": [{"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.36, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [1.8, 1.8, -0.4, -1.9, 1.1]}, {"logits": [0.6, -1.9, 1.9, 0.4, -1.9]}]}]}
  expected:
    - {"total": 1, "advantage": 1.15469853838, "keep": true, "forecast": {"chunk": 3, "weight": 0.01}, "terms": {"outcome": 1}, "metrics": {}}
    - {"total": 0, "advantage": -0.577349269191, "keep": true, "forecast": {"chunk": 3, "weight": 0}, "terms": {"outcome": 0}, "metrics": {}}
    - {"total": 0, "advantage": -0.577349269191, "keep": true, "forecast": {"chunk": 3, "weight": 0}, "terms": {"outcome": 0}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "forecast": {"chunk": 3, "weight": 0.01}, "terms": {"outcome": 1}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "forecast": {"chunk": 3, "weight": 0.01}, "terms": {"outcome": 1}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "forecast": {"chunk": 3, "weight": 0.01}, "terms": {"outcome": 1}, "metrics": {}}

- name: recipe_derl_agent
  recipe: |
    # A composition that DERL's meta-optimizer found for ALFWorld.
    use agent

    goal = agent.success

    reward meta = agent.success + 0.5 * (agent.early + 0.5 * (agent.middle + 0.5 * (agent.late + 0.5)))
  rollouts:
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "shed", "action": "go", "progress": 0, "valid": true, "value": 0.91, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 6.6, -3.7, 0.7, -2.8]}, {"logits": [0.4, 1.7, 2.3, 1.6, -1.8]}, {"logits": [-0.2, -3, 3.1, 1.3, -1.4]}]}, {"observation": "hall", "action": "go", "progress": 1, "valid": true, "value": 0.92, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.9, -0.4, -2.6, 1, -0.2]}, {"logits": [-0.4, 0.4, -1.5, 0, -1.6]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.53, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-3.1, -1.9, -4.2, 3.8, -4.8]}, {"logits": [-0.6, -1.1, 3.3, -4, 2.1]}]}]}
    - {"group": "task-0", "success": false, "score": 0.25, "steps": [{"observation": "kitchen", "action": "go", "progress": 0, "valid": true, "value": 0.85, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.5, 0.6, -2, 1, 1.4]}, {"logits": [0.5, -4, 2.7, 0.8, 3.1]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 1, "assessment": "neutral", "hindsight": -1, "tokens": [{"logits": [0.9, 1.9, 1.6, 5.1, -1.7]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.04, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [4.1, -1.1, -1.6, 1.5, -2.9]}, {"logits": [-0.4, -2.1, -1.4, -3.5, -3.3]}]}, {"observation": "shed", "action": "go", "progress": 1, "valid": true, "value": 0.72, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-2.5, -0.3, 2.1, 0.1, -0.4]}, {"logits": [-0.2, -2.1, -1.9, 2.6, 1]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.8, 1.1, 1.5, -0.3, -2.6]}, {"logits": [0.7, -0.8, 1.7, -0.7, 1.8]}, {"logits": [-1.4, -1, -2.5, 2.4, 2.6]}]}]}
    - {"group": "task-0", "success": false, "score": 0.5, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [0.4, -3.9, -2.9, -0.6, -1.3]}]}, {"observation": "hall", "action": "look", "progress": 0.5, "valid": true, "value": 0.22, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.1, -0.5, 1.7, -0.5, 1.3]}]}, {"observation": "kitchen", "action": "go", "progress": 0, "valid": false, "value": 0.35, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.2, -3.9, -0.4, -2.8, 0.6]}, {"logits": [-0.7, 2.5, 2, 0.5, 0.7]}]}, {"observation": "shed", "action": "take", "progress": 1, "valid": true, "value": 0.99, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [2.2, -3.2, 0.9, -0.1, -5.1]}, {"logits": [-4, -1.1, 2.5, -3, 1]}, {"logits": [-0.2, 0, 0.5, 0.8, -2.3]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.75, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.3, -2.1, -4.1, 2.4, -1.4]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0, "valid": true, "value": 0.89, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-1.2, 1.2, -4.4, 1.3, -3.5]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0.5, "valid": true, "value": 0.52, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [0, -0.1, 1, 0.4, 0.5]}, {"logits": [0.5, 3.9, -0.6, 2, 1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.5, "steps": [{"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.36, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [1.8, 1.8, -0.4, -1.9, 1.1]}, {"logits": [0.6, -1.9, 1.9, 0.4, -1.9]}]}]}
  expected:
    - {"total": 1.4375, "advantage": 1.15469853838, "keep": true, "terms": {"meta": 1.4375}, "metrics": {}}
    - {"total": 0.4375, "advantage": -0.577349269191, "keep": true, "terms": {"meta": 0.4375}, "metrics": {}}
    - {"total": 0.4375, "advantage": -0.577349269191, "keep": true, "terms": {"meta": 0.4375}, "metrics": {}}
    - {"total": 1.0625, "advantage": -0.999996000016, "keep": true, "terms": {"meta": 1.0625}, "metrics": {}}
    - {"total": 1.3125, "advantage": 0, "keep": true, "terms": {"meta": 1.3125}, "metrics": {}}
    - {"total": 1.5625, "advantage": 0.999996000016, "keep": true, "terms": {"meta": 1.5625}, "metrics": {}}

- name: recipe_gigpo
  recipe: |
    # GiGPO: episodes compared within their group, and steps within their state.
    use agent

    goal = agent.success

    param gamma = 0.95 in [0, 1]

    reward outcome = agent.success

    advantage = grpo(total) + anchored(discounted(step_total, gamma), agent.observation)
  rollouts:
    - {"group": "task-0", "success": true, "score": 0.25, "steps": [{"observation": "shed", "action": "go", "progress": 0, "valid": true, "value": 0.91, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.6, 6.6, -3.7, 0.7, -2.8]}, {"logits": [0.4, 1.7, 2.3, 1.6, -1.8]}, {"logits": [-0.2, -3, 3.1, 1.3, -1.4]}]}, {"observation": "hall", "action": "go", "progress": 1, "valid": true, "value": 0.92, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [-0.9, -0.4, -2.6, 1, -0.2]}, {"logits": [-0.4, 0.4, -1.5, 0, -1.6]}]}, {"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.53, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-3.1, -1.9, -4.2, 3.8, -4.8]}, {"logits": [-0.6, -1.1, 3.3, -4, 2.1]}]}]}
    - {"group": "task-0", "success": false, "score": 0.25, "steps": [{"observation": "kitchen", "action": "go", "progress": 0, "valid": true, "value": 0.85, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [-1.5, 0.6, -2, 1, 1.4]}, {"logits": [0.5, -4, 2.7, 0.8, 3.1]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 1, "assessment": "neutral", "hindsight": -1, "tokens": [{"logits": [0.9, 1.9, 1.6, 5.1, -1.7]}]}, {"observation": "kitchen", "action": "take", "progress": 0.5, "valid": true, "value": 0.04, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [4.1, -1.1, -1.6, 1.5, -2.9]}, {"logits": [-0.4, -2.1, -1.4, -3.5, -3.3]}]}, {"observation": "shed", "action": "go", "progress": 1, "valid": true, "value": 0.72, "assessment": "neutral", "hindsight": 1, "tokens": [{"logits": [-2.5, -0.3, 2.1, 0.1, -0.4]}, {"logits": [-0.2, -2.1, -1.9, 2.6, 1]}]}, {"observation": "kitchen", "action": "go", "progress": 0.5, "valid": true, "value": 0.28, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [2.8, 1.1, 1.5, -0.3, -2.6]}, {"logits": [0.7, -0.8, 1.7, -0.7, 1.8]}, {"logits": [-1.4, -1, -2.5, 2.4, 2.6]}]}]}
    - {"group": "task-0", "success": false, "score": 0.5, "steps": [{"observation": "hall", "action": "take", "progress": 0.5, "valid": true, "value": 0.19, "assessment": "hm", "hindsight": -1, "tokens": [{"logits": [0.4, -3.9, -2.9, -0.6, -1.3]}]}, {"observation": "hall", "action": "look", "progress": 0.5, "valid": true, "value": 0.22, "assessment": "hm", "hindsight": 1, "tokens": [{"logits": [0.1, -0.5, 1.7, -0.5, 1.3]}]}, {"observation": "kitchen", "action": "go", "progress": 0, "valid": false, "value": 0.35, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-2.2, -3.9, -0.4, -2.8, 0.6]}, {"logits": [-0.7, 2.5, 2, 0.5, 0.7]}]}, {"observation": "shed", "action": "take", "progress": 1, "valid": true, "value": 0.99, "assessment": "Not positive. NEGATIVE", "hindsight": -1, "tokens": [{"logits": [2.2, -3.2, 0.9, -0.1, -5.1]}, {"logits": [-4, -1.1, 2.5, -3, 1]}, {"logits": [-0.2, 0, 0.5, 0.8, -2.3]}]}, {"observation": "hall", "action": "go", "progress": 0, "valid": true, "value": 0.75, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [-1.3, -2.1, -4.1, 2.4, -1.4]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0, "valid": true, "value": 0.89, "assessment": "Closer now: positive", "hindsight": -1, "tokens": [{"logits": [-1.2, 1.2, -4.4, 1.3, -3.5]}]}]}
    - {"group": "task-1", "success": true, "score": 1, "steps": [{"observation": "kitchen", "action": "look", "progress": 0.5, "valid": true, "value": 0.52, "assessment": "Closer now: positive", "hindsight": 1, "tokens": [{"logits": [0, -0.1, 1, 0.4, 0.5]}, {"logits": [0.5, 3.9, -0.6, 2, 1.2]}]}]}
    - {"group": "task-1", "success": true, "score": 0.5, "steps": [{"observation": "kitchen", "action": "go", "progress": 1, "valid": true, "value": 0.36, "assessment": "Not positive. NEGATIVE", "hindsight": 1, "tokens": [{"logits": [1.8, 1.8, -0.4, -1.9, 1.1]}, {"logits": [0.6, -1.9, 1.9, 0.4, -1.9]}]}]}
  expected:
    - {"total": 1, "advantage": [2.3093968607, 2.65469538049, 3.19593499071], "keep": true, "terms": {"outcome": 1}, "metrics": {}}
    - {"total": 0, "advantage": [-0.985596559658, -0.985596559658, -0.985596559658, -1.15469843035, -0.985596559658], "keep": true, "terms": {"outcome": 0}, "metrics": {}}
    - {"total": 0, "advantage": [-1.07734821656, -1.07734821656, -0.985596559658, -1.15469843035, -1.07734821656], "keep": true, "terms": {"outcome": 0}, "metrics": {}}
    - {"total": 1, "advantage": [0], "keep": true, "terms": {"outcome": 1}, "metrics": {}}
    - {"total": 1, "advantage": [0], "keep": true, "terms": {"outcome": 1}, "metrics": {}}
    - {"total": 1, "advantage": [0], "keep": true, "terms": {"outcome": 1}, "metrics": {}}

- name: recipe_search_qa
  recipe: |
    # Question answering with a search tool: exact match, and a little for coming close.
    use qa

    goal = qa.exact

    reward exact = qa.exact
    reward close = 0.2 * qa.f1
  rollouts:
    - {"group": "g", "completion": "<answer>the N.Y.C.</answer>", "answers": ["NYC", "New York City"]}
    - {"group": "g", "completion": "<answer>New York</answer>", "answers": ["NYC", "New York City"]}
    - {"group": "g", "completion": "<answer>Paris</answer>", "answers": ["NYC", "New York City"]}
    - {"group": "g", "completion": "<answer></answer>", "answers": ["NYC", "New York City"]}
  expected:
    - {"total": 1.2, "advantage": 1.48718352555, "keep": true, "terms": {"exact": 1, "close": 0.2}, "metrics": {}}
    - {"total": 0.16, "advantage": -0.311270970463, "keep": true, "terms": {"exact": 0, "close": 0.16}, "metrics": {}}
    - {"total": 0, "advantage": -0.587956277542, "keep": true, "terms": {"exact": 0, "close": 0}, "metrics": {}}
    - {"total": 0, "advantage": -0.587956277542, "keep": true, "terms": {"exact": 0, "close": 0}, "metrics": {}}

- name: recipe_code_tests
  recipe: |
    # Code against unit tests. The host supplies `sandbox`; a run that broke is skipped, never punished.
    input completion: episode text
    input tests: episode text

    let code = extract(completion, r"```python\n(.*?)```")

    # The share of the tests that pass.
    input passed: episode number? in [0, 1] from sandbox(code, tests) where code != ""

    primitive solved: good = default(passed, 0)

    goal = solved

    reward tests = solved
    reward fenced = 0.1 * (code != "")

    keep = code == "" or present(passed)
  rollouts:
    - {"group": "g", "completion": "```python\npass\n```", "tests": "", "passed": 1}
    - {"group": "g", "completion": "```python\npass\n```", "tests": "", "passed": 0.5}
    - {"group": "g", "completion": "```python\npass\n```", "tests": "", "passed": null}
    - {"group": "g", "completion": "no code", "tests": "", "passed": null}
  expected:
    - {"total": 1.1, "advantage": 0.968362294032, "keep": true, "terms": {"tests": 1, "fenced": 0.1}, "metrics": {}}
    - {"total": 0.6, "advantage": 0.060522643377, "keep": true, "terms": {"tests": 0.5, "fenced": 0.1}, "metrics": {}}
    - {"total": 0.1, "advantage": 0, "keep": false, "terms": {"tests": 0, "fenced": 0.1}, "metrics": {}}
    - {"total": 0, "advantage": -1.02888493741, "keep": true, "terms": {"tests": 0, "fenced": 0}, "metrics": {}}

- name: assumption_tolerates_rounding
  recipe: |
    input x: step number
    input words: episode list
    param most = 1
    assume sum(x per episode) <= 1 and sum(x per episode) >= 1 and sum(x per episode) == most
    assume 1 - sum(x per episode) >= 0 and sum(x per episode) == last(running_sum(x) per episode)
    assume not (sum(x per episode) > 1 or sum(x per episode) != 1)
    assume all(running_sum(x) <= 1 per episode) and all(running_sum(x) <= 1 per episode by x)
    assume if episode.steps > 0 then sum(x per episode) <= 1 else false
    assume all(0.1 * chars(word) <= 0.3 for word in words)
    reward r = 1
  rollouts:
    - {"x": [0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111], "words": ["abc"]}
    - {"x": [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1], "words": ["abc"]}
    - {"x": [0.2, 0.4, 0.3, 0.1], "words": ["abc"]}
    - {"x": [0.3333334, 0.3333334, 0.3333334], "words": ["abc"]}
  expected:
    - {"total": 1, "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 1, "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {}}

- name: capped
  recipe: |
    input x: step number
    reward r = capped(x, 1)
    advantage = 0
    metric pays_a_zero = any(x == 0 and capped(x, 100) != 0 per episode)
    metric pays_past_the_limit = last(capped(x, 0.5) != 0 per episode)
  rollouts:
    - {"x": [0.25, 0, 0.5, 0.5, 0.5]}
    - {"x": [0.1, 0.2, 0.3, 0, 0.07, 0, 0, 0.11, 0, 0.13, 0, 0, 0]}
    - {"x": [0, 3, 0, 1]}
  expected:
    - {"total": 1, "step_total": [0.25, 0, 0.5, 0.25, 0], "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {"pays_a_zero": false, "pays_past_the_limit": false}}
    - {"total": 0.91, "step_total": [0.1, 0.2, 0.3, 0, 0.07, 0, 0, 0.11, 0, 0.13, 0, 0, 0], "advantage": 0, "keep": true, "terms": {"r": 0.91}, "metrics": {"pays_a_zero": false, "pays_past_the_limit": false}}
    - {"total": 1, "step_total": [0, 1, 0, 0], "advantage": 0, "keep": true, "terms": {"r": 1}, "metrics": {"pays_a_zero": false, "pays_past_the_limit": false}}

- name: verdict_advantages
  recipe: |
    use agent
    use self_eval
    input crashed: episode bool
    reward r = agent.success
    keep = not crashed
    advantage = total
    advantage(assessment) = dr_grpo(sum(self_eval.guidance per episode))
    advantage(hindsight) = dr_grpo(self_eval.hindsight)
  rollouts:
    - {"group": "g", "success": true, "crashed": false, "assessment": ["positive", "positive", "neutral"], "hindsight": [1, 1, -1]}
    - {"group": "g", "success": false, "crashed": false, "assessment": ["negative"], "hindsight": [1]}
    - {"group": "g", "success": false, "crashed": true, "assessment": ["negative"], "hindsight": [-1]}
  expected:
    - {"total": 1, "advantage": 1, "verdict_advantages": {"assessment": 1.5, "hindsight": [0.5, 0.5, -1.5]}, "keep": true, "terms": {"r": 1}, "metrics": {}}
    - {"total": 0, "advantage": 0, "verdict_advantages": {"assessment": -1.5, "hindsight": [0.5]}, "keep": true, "terms": {"r": 0}, "metrics": {}}
    - {"total": 0, "advantage": 0, "verdict_advantages": {"assessment": 0, "hindsight": [0]}, "keep": false, "terms": {"r": 0}, "metrics": {}}

- name: verdict_advantage_of_a_used_file_does_not_apply
  recipe: |
    use "./base.reward" as base
    input hindsight: step number
    reward hindsight = base.total
    metric assessment = sum(hindsight per episode)
  files:
    base.reward: |
      input hindsight: step number
      reward r = 1
      advantage(hindsight) = hindsight
  rollouts:
    - {"hindsight": [1, 1]}
  expected:
    - {"total": 1, "advantage": 0, "keep": true, "terms": {"hindsight": 1}, "metrics": {"assessment": 2}}
