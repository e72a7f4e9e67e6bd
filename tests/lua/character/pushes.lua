-- Pushes balancing characters and watches what they do. Many share a world, since they are solved side by side.
local stage = require("stage")
local vec3 = sinew.vec3

local pushes = {}

local PUSH_TICKS, LIFTED, LANDED = 6, 0.03, 0.012

---@class Trial
---@field hero sinew.Character
---@field way sinew.Vec3
---@field start integer The tick of its push.
---@field steps integer
---@field slide number The most that a foot has slid while it alone stood still.
---@field sway number How far the head has moved.
---@field flight integer Ticks with both feet off the ground.
---@field gap number The least distance between the bones of one leg and those of the other.
---@field fell boolean
---@field first? "arm"|"head" What reached the ground first.
---@field over boolean It is steady again, or down.
---@field feet table[]
---@field head? sinew.Vec3

---The heel and the ball of each foot, in the space of its joint.
---@param model sinew.Model
local function find_feet(model)
  local rest, feet = model:sample(), {}
  for i, role in ipairs{ "foot_l", "foot_r" } do
    local joint = rest[model.humanoid[role]]
    local into, down = joint.rotation:inverse(), -joint.position.y
    feet[i] = { joint = model.humanoid[role], heel = into * vec3(0, down, -0.05), ball = into * vec3(0, down, 0.15) }
  end
  return feet
end

---@param trial Trial
local function watch_feet(trial)
  local bearer, least
  for _, foot in ipairs(trial.feet) do
    local position, rotation = trial.hero:joint(foot.joint)
    local points = { position + rotation * foot.heel, position + rotation * foot.ball }
    local height = math.min(points[1].y, points[2].y)
    if height > LIFTED and not foot.is_up then trial.steps = trial.steps + 1 end
    foot.is_up = height > (foot.is_up and LANDED or LIFTED)
    if foot.is_up then foot.slid = nil end
    for i, point in ipairs(points) do
      local move = (point - (foot.points or points)[i]) * vec3(1, 0, 1)
      if height < 0.02 and (not least or move:length() < least:length()) then bearer, least = foot, move end
    end
    foot.points = points
  end
  if not bearer then
    trial.flight = trial.flight + 1
    return
  end
  bearer.slid = (bearer.slid or vec3(0, 0, 0)) + least
  trial.slide = math.max(trial.slide, bearer.slid:length())
end

---@param hero sinew.Character
local function gap_between_legs(hero)
  local roles, legs, least = hero.model.humanoid --[[@as table<string, string>]], {}, math.huge
  for i, side in ipairs{ "_l", "_r" } do
    legs[i] = {}
    for k, role in ipairs{ "thigh", "shin", "foot" } do legs[i][k] = hero:joint(roles[role .. side]) end
  end
  for sample = 0, 15 do
    local bone = sample // 8 + 1
    local point = legs[1][bone]:lerp(legs[1][bone + 1], (sample % 8 + 1) / 8)
    for other = 1, 2 do
      local from, along = legs[2][other], legs[2][other + 1] - legs[2][other]
      local share = math.max(0, math.min(1, (point - from):dot(along) / along:dot(along)))
      least = math.min(least, point:distance(from + along * share))
    end
  end
  return least
end

---@param trial Trial
local function watch_landing(trial)
  local roles = trial.hero.model.humanoid --[[@as table<string, string>]]
  local parts = { [roles.head] = "head" }
  for _, role in ipairs{ "hand_l", "hand_r", "forearm_l", "forearm_r" } do parts[roles[role]] = "arm" end
  trial.hero:on("fall", function() trial.fell = true end)
  trial.hero:on("contact", function(_, _, contact)
    if contact.limb then trial.first = trial.first or parts[contact.limb.bone] end
  end)
end

---@class PushOptions
---@field impulse number N s, at the chest over 0.1 s.
---@field model? sinew.Model It needs the clips "idle", "walk" and "run".
---@field speed? number Along +Z.
---@field assist? number
---@field sides? integer[] Eighths of a turn from +Z; all eight by default.

---Runs a trial for each side on the floor that is there, until all are over or 4 s have passed.
---@param options PushOptions
---@return Trial[]
function pushes.run(t, options)
  local speed, trials = options.speed or 0, {}
  for i, side in ipairs(options.sides or { 0, 1, 2, 3, 4, 5, 6, 7 }) do
    local hero = stage.hero{ model = options.model, feet = true, position = { 15 * i - 70, 0, -20 },
                             balance = { assist = options.assist } }
    hero:play(speed > 2.5 and "run" or speed > 0 and "walk" or "idle")
    trials[i] = { hero = hero, way = vec3(math.sin(side * math.pi / 4), 0, math.cos(side * math.pi / 4)),
                  start = 20 + (speed > 0 and math.random(60) or 0), feet = find_feet(hero.model),
                  steps = 0, slide = 0, sway = 0, flight = 0, gap = math.huge, fell = false, over = false }
    watch_landing(trials[i])
  end
  for tick = 1, 320 do
    local is_busy = false
    for _, trial in ipairs(trials) do
      local hero, since = trial.hero, tick - trial.start
      local roles = hero.model.humanoid --[[@as table<string, string>]]
      hero:move(vec3(0, 0, speed))
      if since == 0 then trial.head = hero:joint(roles.head) end
      if since >= 0 and since < PUSH_TICKS then
        hero:apply_impulse(trial.way * (options.impulse / PUSH_TICKS), (hero:joint(roles.chest)))
      end
      if hero.stance == "staggering" then
        watch_feet(trial)
        trial.gap = math.min(trial.gap, gap_between_legs(hero))
        trial.sway = math.max(trial.sway, trial.head:distance((hero:joint(roles.head))))
      end
      trial.over = trial.over or since > PUSH_TICKS and (hero.stance == "steady" or hero.stance == "down")
      is_busy = is_busy or not trial.over
    end
    if not is_busy then break end
    t:step()
  end
  for _, trial in ipairs(trials) do trial.hero:destroy() end
  return trials
end

return pushes
