-- Laws that random collisions keep, and what their results do not depend on.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s, trials = require("support"), require("trials")
local between, one_of = trials.between, trials.one_of

-- Bodies of about a metre, which fly at the origin and get there in a quarter of a second.
local function plan(count, speed, spin, kinds)
  local list, around = {}, trials.rotation()
  for i = 1, count do
    local angle = 2 * math.pi * i / count
    local way = around * vec3(math.cos(angle), 0, math.sin(angle))
    list[i] = { kind = one_of(kinds or trials.SOLIDS), size = between(0.3, 0.5), rotation = trials.rotation(),
      position = way * (0.8 + speed / 4) + trials.direction() * 0.15, velocity = way * -speed,
      spin = trials.direction() * between(0, spin), density = between(300, 3000) }
  end
  list.friction, list.restitution = one_of{ 0, 0.5 }, one_of{ 0, 0.5, 1 }
  return list
end

-- The plan, changed by `scale`, `turn`, `delay` in seconds and `reversed` order of creation.
local function build(list, change)
  local bodies, scale, turn, delay = {}, change.scale or 1, change.turn or quat(), change.delay or 0
  for n = 1, #list do
    local i = change.reversed and #list + 1 - n or n
    local at = list[i]
    bodies[i] = physics.body{ shape = trials.solid(at.kind, at.size * scale), density = at.density,
      position = turn * (at.position - at.velocity * delay) * scale, rotation = turn * at.rotation,
      velocity = turn * at.velocity * scale, angular_velocity = turn * at.spin, friction = list.friction,
      restitution = list.restitution }
  end
  return bodies
end

local function describe(list, speed, rate)
  local kinds = {}
  for i, at in ipairs(list) do kinds[i] = at.kind end
  return ("%s at %.1f m/s, %d Hz, friction %g, restitution %g"):format(table.concat(kinds, " and "), speed, rate,
    list.friction, list.restitution)
end

local function mass_of(bodies)
  local mass = 0
  for _, body in ipairs(bodies) do mass = mass + body.mass end
  return mass
end

sinew.test("collisions keep momentum", function(t)
  s.no_gravity()
  trials.run(t, 200, 1e-4, function()
    local rate, speed = trials.any_rate(), between(1, 20)
    local list = plan(math.random(2, 4), speed, 5)
    local bodies = build(list, {})
    local before = s.momentum(bodies)
    t:step(rate // 2)
    return s.momentum(bodies):distance(before) / (mass_of(bodies) * speed), describe(list, speed, rate)
  end)
end)

sinew.test("a collision of two keeps angular momentum to 5% of their momentum at half a metre", function(t)
  s.no_gravity()
  trials.run(t, 200, 0.05, function()
    local rate, speed = trials.any_rate(), between(1, 10)
    local list = plan(2, speed, 3)
    local bodies = build(list, {})
    local _, before = s.momentum(bodies)
    t:step(rate // 2)
    return select(2, s.momentum(bodies)):distance(before) / (mass_of(bodies) * speed * 0.5), describe(list, speed, rate)
  end)
end)

sinew.test("no collision gains energy", function(t)
  s.no_gravity()
  trials.run(t, 400, 0.01, function()
    local rate, speed = trials.any_rate(), between(1, 20)
    local list = plan(math.random(2, 4), speed, 10)
    local bodies = build(list, {})
    local before = trials.energy(bodies)
    return s.peak(t, rate // 2, function() return trials.energy(bodies) / before - 1 end), describe(list, speed, rate)
  end)
end)

-- In 100 trials. A body that one blow sets spinning may strike again within the tick, at a place that was not
-- foreseen.
local SECOND_BLOWS = 10

local changes = {
  scale = function() return { scale = one_of{ 0.1, 0.3, 4 } } end,
  orientation = function() return { turn = trials.rotation() } end,
  ["the order of creation"] = function() return { reversed = true } end,
  ["the phase within a tick"] = function(rate) return { delay = between(0, 1 / rate) } end,
}

for name, make_change in pairs(changes) do
  sinew.test("how two bodies part barely changes with " .. name, function(t)
    s.no_gravity()
    trials.run(t, 100, 0.05, function()
      local rate, speed = trials.any_rate(), between(4, 10)
      local list, change, results = plan(2, speed, 0), make_change(rate), {}
      for i, variant in ipairs{ {}, change } do
        local bodies = build(list, variant)
        t:step(rate // 2)
        results[i] = (variant.turn or quat()):inverse() * bodies[1].velocity / (variant.scale or 1)
        for _, body in ipairs(bodies) do body:destroy() end
      end
      return results[1]:distance(results[2]) / (2 * speed), describe(list, speed, rate)
    end, name == "the phase within a tick" and SECOND_BLOWS or 0)
  end)
end
