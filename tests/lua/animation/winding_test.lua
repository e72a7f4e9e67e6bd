-- Blends of rotations that pass through being half a turn apart.
local rig = require("rig")
local vec3, quat = sinew.vec3, sinew.quat

---Two seconds of a joint's angle about an axis, in degrees.
local function turning(axis, angle_at)
  local track = { times = {}, rotations = {} }
  for key = 0, 60 do
    track.times[key + 1], track.rotations[key + 1] = key / 30, quat.axis_angle(axis, math.rad(angle_at(key / 60)))
  end
  return { tracks = { hand = track } }
end

local function swing(axis, from, to)
  return turning(axis, function(phase) return from + (to - from) * math.sin(math.pi * phase) ^ 2 end)
end

---The most degrees that the joint turns in a tick.
local function largest_step(t, character, ticks)
  local most, last = 0, select(2, character:joint("hand"))
  for _ = 1, ticks do
    t:step()
    local now = select(2, character:joint("hand"))
    most, last = math.max(most, math.deg(now:angle_to(last))), now
  end
  return most
end

local MACHINES = {
  blend = function(weight)
    return { params = { x = weight }, states = { s = { blend = { by = "x", { 0, "a" }, { 1, "b" } } } } }
  end,
  layer = function(weight)
    return { states = { s = { clip = "a" } },
             layers = { { name = "top", mask = "hand", weight = weight, states = { s = { clip = "b" } } } } }
  end,
}

for name, machine in pairs(MACHINES) do
  sinew.test("a " .. name .. " about one axis is the mean of the angles, past half a turn apart", function(t)
    math.randomseed(1)
    for _ = 1, 10 do
      local axis, weight, base = vec3(math.random(), math.random(), 1), 0.05 + 0.9 * math.random(), 360 * math.random()
      local a, b = 100 + 50 * math.random(), -100 - 50 * math.random()
      local character = rig.character({ a = swing(axis, base + 30, base + a), b = swing(axis, base - 30, base + b) },
                                      machine(weight))
      for tick = 1, 150 do
        t:step()
        local share = math.sin(math.pi * tick / 120) ^ 2
        local angle = base + (1 - weight) * (30 + (a - 30) * share) + weight * (-30 + (b + 30) * share)
        t:near(math.deg(select(2, character:joint("hand")):angle_to(quat.axis_angle(axis, math.rad(angle)))), 0, 0.3)
      end
      character:destroy()
    end
  end)

  sinew.test("a " .. name .. " of a steady spin and a still pose goes back without a flip", function(t)
    local axis = vec3(0, 0, 1)
      local spin = turning(axis, function(phase) return 360 * phase end)
    local character = rig.character({ a = swing(axis, 0, 0), b = spin }, machine(0.5))
    t:step()
    -- Half a turn is given back in 0.3 s, eased: 15 degrees a tick at most, beside the spin's own 1.5.
    t:near(largest_step(t, character, 360), 0, 16.5)
  end)
end

sinew.test("an additive layer scales a turn of more than half a circle", function(t)
  local axis = vec3(0, 0, 1)
  local character = rig.character({ a = swing(axis, 0, 0), b = swing(axis, 0, 260) }, {
    states = { s = { clip = "a" } },
    layers = { { name = "top", additive = true, weight = 0.5, states = { s = { clip = "b" } } } } })
  t:step(60)
  t:near(select(2, character:joint("hand")), quat.axis_angle(axis, math.rad(130)), 2e-3)
end)

sinew.test("a fade starts the shorter way, and keeps to it", function(t)
  local axis = vec3(0, 0, 1)
  local character = rig.character{ a = swing(axis, -40, -40), b = swing(axis, 120, 200) }
  character:play("a")
  t:step()
  character:play("b", { fade = 1 })
  t:step(30)
  t:near(select(2, character:joint("hand")), quat.axis_angle(axis, math.rad((160 - 40) / 2)), 2e-3)
end)
