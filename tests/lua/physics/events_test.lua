local physics, vec3 = sinew.physics, sinew.vec3
local s = require("support")

local function listen(body, ...)
  local log = {}
  for _, event in ipairs{ ... } do
    body:on(event, function(_, other) log[#log + 1] = event .. (other and " " .. other.name or "") end)
  end
  return log
end

sinew.test("a bouncing ball's contacts and separations alternate, and it ends asleep on the ground", function(t)
  s.ground{ name = "ground" }
  local log = listen(s.ball({ 0, 2, 0 }, { restitution = 0.5 }), "contact", "separate", "sleep")
  t:step(300)
  assert(#log >= 6)
  t:equal(table.remove(log), "sleep")
  for i, entry in ipairs(log) do t:equal(entry, i % 2 == 1 and "contact ground" or "separate ground") end
  t:equal(#log % 2, 1)
end)

local departures = {
  teleported = function(ball) ball.position = { 10, 0.25, 0 } end,
  disabled = function(ball) ball.enabled = false end,
  destroyed = function(ball) ball:destroy() end,
  ["made to ignore it"] = function(ball) ball.ignores = { "zone" } end,
}
for how, depart in pairs(departures) do
  sinew.test("a ball that sleeps in a sensor leaves only when " .. how, function(t)
    s.ground()
    local sensor = physics.body{ type = "static", sensor = true, shape = physics.box(2, 2, 2), category = "zone" }
    local log, ball = listen(sensor, "enter", "exit"), s.ball({ 0, 3, 0 }, { name = "ball" })
    t:step(600)
    t:equal({ log, ball.awake }, { { "enter ball" }, false })
    depart(ball)
    t:step(120)
    s.ball({ 0, 0.25, 0 }, { name = "next" })
    t:step()
    t:equal(log, { "enter ball", "exit ball", "enter next" })
  end)
end

sinew.test("a sensor that is moved onto a sleeper, or given a handler late, notices it", function(t)
  s.ground()
  local ball = s.ball({ 0, 0.25, 0 }, { name = "ball" })
  local late = physics.body{ type = "static", sensor = true, shape = physics.sphere(1) }
  local moved = physics.body{ type = "static", sensor = true, shape = physics.sphere(1), position = { 9, 0, 0 } }
  t:step(120)
  local logs = { listen(late, "enter"), listen(moved, "enter") }
  moved.position = { 0, 0, 0 }
  t:step()
  t:equal({ logs, ball.awake }, { { { "enter ball" }, { "enter ball" } }, false })
end)

sinew.test("a handler may destroy and create anything", function(t)
  s.no_gravity()
  local crates = { s.cube({ 0, 0.5, 0 }, { name = "upper" }), s.cube({ 0, -0.501, 0 }, { name = "lower" }) }
  local bullet = s.ball({ -2, 0, 0 }, { name = "bullet", velocity = { 10, 0, 0 } })
  local log, kept = listen(crates[2], "contact", "separate"), nil
  bullet:on("contact", function(self, _, contact)
    self:destroy()
    self:destroy()
    crates[1]:destroy()
    for i = 1, 10 do physics.joint{ type = "fixed", a = s.ball({ 0, 5 + i, 0 }) } end
    kept = contact
  end)
  t:step(30)
  t:near(kept.speed, 10, 0.01)
  t:equal(#physics.bodies(), 11)
  local open = {}
  for _, entry in ipairs(log) do
    local event, name = entry:match("(%a+) (%a+)")
    open[name] = event == "contact" or nil
  end
  t:equal(open, {})
  t:fails(function() return bullet.position end, "events_test.lua")
end)

sinew.test("a filter makes a platform one-way, for slow and fast bodies", function(t)
  local platform = physics.body{ type = "static", shape = physics.box(20, 0.2, 20), position = { 0, 2, 0 } }
  platform:on("filter", function(_, _, normal) return normal.y < -0.5 end)
  local slow, fast = s.ball({ 0, 0, 0 }, { velocity = { 0, 8, 0 } }), s.ball({ 3, 0, 0 }, { velocity = { 0, 40, 0 } })
  t:step(600)
  t:near({ slow.position.y, fast.position.y }, { 2.35, 2.35 }, 0.005)
end)

sinew.test("a filter may not change the world", function(t)
  s.ground():on("filter", function(_, other) other:destroy() end)
  local ball = s.ball({ 0, 0.25, 0 })
  t:fails(function() t:step() end)
  t:equal(ball.alive, true)
end)

local disturbances = {
  destroyed = function(base) base:destroy() end,
  teleported = function(base) base.position = { 9, 0.5, 0 } end,
  shrunk = function(base) base.shape = physics.box(1, 0.1, 1) end,
  ["made a sensor"] = function(base) base.sensor = true end,
  ["put in its group"] = function(base) base.group = "top" end,
  ["made dynamic"] = function(base) base.type = "dynamic" end,
}
for how, disturb in pairs(disturbances) do
  sinew.test("a sleeping pile falls when its base is " .. how, function(t)
    local base = s.cube({ 0, 0.5, 0 }, { type = "static" })
    s.cube({ 0, 1.5, 0 }, { group = "top" })
    local top = s.cube({ 0, 2.5, 0 })
    local log = listen(top, "sleep", "wake")
    t:step(90)
    disturb(base)
    t:step(20)
    t:equal(log, { "sleep", "wake" })
    assert(top.position.y < 2.2)
  end)
end

sinew.test("a knock wakes a sleeper's island and no other", function(t)
  s.ground()
  local near, above, far = s.cube({ 0, 0.5, 0 }), s.cube({ 0, 1.5, 0 }), s.cube({ 0, 0.5, 5 })
  t:step(90)
  s.ball({ -2, 0.5, 0 }, { velocity = { 10, 0, 0 }, mass = 500 })
  t:step(12)
  t:equal({ near.awake, above.awake, far.awake }, { true, true, false })
  assert(near.velocity.x > 0.5)
end)

sinew.test("categories and groups decide what collides and what queries find", function(t)
  local ground = s.ground{ category = "level" }
  local ghost, solid = s.ball({ 0, 1, 0 }, { ignores = { "level" } }), s.ball({ 2, 1, 0 }, { group = t })
  local twin = s.ball({ 2, 3, 0 }, { group = t })
  t:step(90)
  assert(ghost.position.y < -1)
  t:near(twin.position, solid.position, 0.001)
  local down = vec3(0, -1, 0)
  t:equal(physics.raycast({ 2, 5, 0 }, down, 10, { categories = { "level" } }).body, ground)
  t:near(physics.raycast({ 2, 5, 0 }, down, 10, { except = { twin } }).point, { 2, 0.5, 0 }, 0.001)
  t:equal(physics.overlap(physics.sphere(0.1), { 2, 0.3, 0 }), { solid, twin })
end)
