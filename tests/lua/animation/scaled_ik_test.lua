local vec3, quat = sinew.vec3, sinew.quat

local NAMES = { "base", "upper", "lower", "hand" }

local function spread(width) return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * width end
local function any_turn(width) return quat.euler(spread(width):unpack()) end

---An arm with an uneven scale on its first `scaled` joints, and a point that some pose of it reaches.
local function arm(scaled)
  local joints = {}
  for i, name in ipairs(NAMES) do
    joints[i] = { name = name, parent = NAMES[i - 1], position = vec3(0.3, 0, 0) + spread(0.1), rotation = any_turn(1),
                  scale = i <= scaled and vec3(1, 1, 1) + spread(0.8) or nil }
  end
  local tracks = { upper = { times = { 0 }, rotations = { any_turn(3) } },
                   lower = { times = { 0 }, rotations = { any_turn(3) } } }
  local model = sinew.model{ joints = joints, clips = { reach = { duration = 1, tracks = tracks } } }
  return sinew.character{ model = model, controller = false }, model:sample("reach", 0).hand.position
end

for _, solver in ipairs{ "two_bone", "fabrik", "ccd" } do
  sinew.test(solver .. " reaches and turns a hand under uneven scales, above the chain and in it", function(t)
    for trial = 1, 90 do
      local hero, target = arm(trial % 3 + 1)
      local rotation = any_turn(6)
      local goal = hero:ik{ type = solver, root = "upper", tip = "hand", target = target, rotation = rotation }
      t:step()
      t:near({ hero:joint("hand") }, { target, rotation }, 1e-3, "trial " .. trial)
      t:near(goal.miss, 0, 1e-3)
      hero:destroy()
    end
  end)
end

sinew.test("a look-at aims under uneven scales", function(t)
  for trial = 1, 60 do
    local hero = arm(trial % 3 + 1)
    local goal = hero:ik{ type = "look_at", root = "upper", tip = "hand", forward = { 0, 0, 1 },
                          target = spread(1):normalized() * 9 }
    t:step()
    local eye, rotation = hero:joint("hand")
    t:near(rotation * vec3(0, 0, 1), (goal.target - eye):normalized(), 1e-3, "trial " .. trial)
    hero:destroy()
  end
end)
