local mannequin = require("sinew.mannequin")
local vec3 = sinew.vec3

---A mannequin that looks ahead, and a function that moves its target to a bearing and an elevation.
local function watcher(t, options)
  local hero = sinew.character{ model = mannequin, controller = false }
  local eye = hero:joint("head")
  options.type, options.tip, options.target = "look_at", "head", eye + vec3(0, 0, 5)
  local goal = hero:ik(options)
  return hero, function(bearing, elevation)
    local level = math.cos(elevation)
    goal.target = eye + vec3(level * math.sin(bearing), math.sin(elevation), level * math.cos(bearing)) * 5
    t:step()
    return select(2, hero:joint("head")), goal
  end
end

sinew.test("a head that looks up or down to one side stays level, at any weight", function(t)
  for root, weight in pairs{ head = 1, neck = 1, chest = 0.5, spine = 1 } do
    for _ = 1, 20 do
      local _, look = watcher(t, { root = root, weight = weight })
      local rotation, goal = look(4 * math.random() - 2, 2 * math.random() - 1)
      if weight == 1 then t:near(goal.miss, 0, 1e-3) end
      t:near((rotation * vec3(1, 0, 0)).y, 0, 2e-3)
    end
  end
end)

local SETUPS = {
  ["with no limit"] = { root = "spine" },
  ["with no limit and half its weight"] = { root = "neck", weight = 0.5 },
  ["within an angle"] = { root = "chest", max_angle = 1.2 },
  ["within an angle of more than a quarter turn"] = { root = "spine", max_angle = 2.5, weight = 0.7 },
  ["within its joints' limits"] = { root = "neck", limits = { neck = { swing = 0.4 }, head = { swing = 0.8 } } },
  ["on a hinge"] = { limits = { head = { axis = { 0, 1, 0 }, hinge = { -1.3, 1.3 } } } },
}

for name, setup in pairs(SETUPS) do
  for _, rate in ipairs{ 30, 120 } do
    sinew.test(("no joint snaps as the target passes behind, %s, at %d Hz"):format(name, rate), function(t)
      sinew.config{ tick_rate = rate }
      local hero, look = watcher(t, setup)
      local last = {}
      for tick = 0, 5 * rate do
        look(5 * math.sin(tick / rate * 0.6), 0.3)
        for _, joint in ipairs{ "spine", "chest", "neck", "head" } do
          local _, rotation = hero:joint(joint)
          t:near(rotation:angle_to(last[joint] or rotation) * rate, 0, 12, joint .. " in rad/s at tick " .. tick)
          last[joint] = rotation
        end
      end
    end)
  end
end

sinew.test("a target that wavers straight behind does not shake the head", function(t)
  local _, look = watcher(t, { max_angle = 1 })
  for tick = 1, 60 do look(tick / 20, 0) end
  for tick = 1, 60 do
    t:near(look(math.pi + 0.1 * math.sin(tick), 0) * vec3(0, 0, 1), { math.sin(1), 0, math.cos(1) }, 1e-3)
  end
end)

sinew.test("a target that passes overhead is kept in sight, with no spin", function(t)
  local _, look = watcher(t, { root = "neck" })
  local last = look(0.05, 0)
  for tick = 1, 180 do
    local rotation, goal = look(0.05, math.rad(tick + 0.5))
    t:near(goal.miss, 0, 2e-3)
    t:near(rotation:angle_to(last) * 60, 0, 12, "rad/s at tick " .. tick)
    last = rotation
  end
end)
