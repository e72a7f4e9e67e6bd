-- The crowd workload, as a game: 1,000 characters of 64 joints, each blending two clips through a state machine.
-- It prints microseconds per character per tick, over the whole tick.
-- Arguments: the number of characters, then "ik" to solve both legs too.
local vec3, quat = sinew.vec3, sinew.quat

local POSES, WARM_UP = 600000, 10
local INTERVALS = { [0] = 30, 21 }
local BRANCHES = { [6] = 3, [30] = 3, [14] = 9, [18] = 9, [22] = 9, [26] = 9, [38] = 33, [42] = 33, [46] = 33,
                   [50] = 33, [54] = 0, [59] = 0 }

local function rest_offset(j)
  if j < 6 then return vec3(0, j == 0 and 1 or 0.12, 0) end
  if j < 54 then
    local side, m = j < 30 and 1 or -1, (j - 6) % 24
    if m == 0 then return vec3(0.08 * side, 0.08, 0) end
    if m < 4 then return vec3((m == 1 and 0.12 or 0.27) * side, 0, 0) end
    return m % 4 == 0 and vec3(0.08 * side, 0, 0.02 * (m // 4 - 3)) or vec3(0.03 * side, 0, 0)
  end
  local m = (j - 54) % 5
  if m == 0 then return vec3(j < 59 and 0.1 or -0.1, -0.05, 0) end
  return m < 3 and vec3(0, -0.43, 0) or vec3(0, -0.03, 0.08)
end

local function track(c, j)
  local keys = { times = {}, rotations = {}, positions = j == 0 and {} or nil }
  for k = 0, INTERVALS[c] do
    local a = 2 * math.pi * k / INTERVALS[c]
    local r = vec3(math.sin(a + 0.37 * j + c), 0.5 * math.sin(2 * a + 0.61 * j + 2 * c),
                   0.5 * math.cos(a + 0.83 * j + 3 * c)) * (0.6 + 0.3 * c)
    if j == 55 or j == 60 then r = vec3(0.6 + 0.5 * r.x, 0, 0) end
    keys.times[k + 1], keys.rotations[k + 1] = k / 30, quat.axis_angle(r, r:length())
    if j == 0 then
      keys.positions[k + 1] = vec3(0.05 * math.sin(a + c), 1 + 0.03 * math.sin(2 * a), 0.05 * math.cos(a + c))
    end
  end
  return keys
end

local function build_model()
  local joints, clips = {}, {}
  for j = 0, 63 do
    joints[j + 1] = { name = "j" .. j, parent = j > 0 and "j" .. (BRANCHES[j] or j - 1) or nil,
                      position = rest_offset(j) }
  end
  for c = 0, 1 do
    local tracks = {}
    for j = 0, 63 do tracks["j" .. j] = track(c, j) end
    clips["clip" .. c] = { duration = INTERVALS[c] / 30, tracks = tracks }
  end
  return sinew.model{ joints = joints, clips = clips }
end

local characters, ticks, milliseconds = 1000, 0, 0

function sinew.load(args)
  characters = tonumber(args[1]) or characters
  ticks = POSES // characters
  local model = build_model()
  local machine = sinew.state_machine("crowd", {
    params = { mix = 0.5 }, start = "move",
    states = { move = { blend = { by = "mix", { 0, "clip0" }, { 1, "clip1" } } }, rest = { clip = "clip0" } },
    transitions = { { from = "move", to = "rest", when = { "mix", "<", 0 } } },
  })
  for i = 1, characters do
    local character = sinew.character{ model = model, machine = machine, controller = false }
    character.animation_speed = 51 * (0.6180339887498949 * i % 1) -- one tick of this spreads their phases
    for leg = 0, args[2] == "ik" and 1 or -1 do
      local x = leg == 0 and 0.1 or -0.1
      character:ik{ tip = "j" .. 56 + 5 * leg, target = { x, 0.3, 0.1 }, pole = { x, 1, 100 } }
    end
  end
end

function sinew.update()
  if sinew.tick() == 1 then
    for _, character in ipairs(sinew.characters()) do character.animation_speed = 1 end
  end
  if sinew.tick() <= WARM_UP then return end
  local stats = sinew.stats()
  milliseconds = milliseconds + stats.animation_ms + stats.physics_ms + stats.script_ms + stats.collector_ms
  if sinew.tick() == WARM_UP + ticks then
    print(1000 * milliseconds / (ticks * characters))
    sinew.quit()
  end
end
