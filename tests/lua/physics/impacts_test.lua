local physics, quat = sinew.physics, sinew.quat
local s = require("support")
local G = s.G

local function blows_on(body)
  local blows = {}
  body:on("impact", function(_, other, contact)
    contact.other = other
    blows[#blows + 1] = contact
  end)
  return blows
end

sinew.test("a landing is one impact at the speed of the fall, wherever in a tick it comes", function(t)
  local ground, logs = s.ground(), {}
  for i = 1, 40 do
    local height = 0.3 + 0.071 * i
    logs[i] = blows_on(i % 2 == 0 and s.ball({ 2 * i, height + 0.25, 0 }) or s.cube({ 2 * i, height + 0.5, 0 }))
  end
  t:step(120)
  for i, blows in ipairs(logs) do
    t:equal({ #blows, blows[1].other }, { 1, ground })
    t:near(blows[1].speed, math.sqrt(2 * G * (0.3 + 0.071 * i)), 1.5 * G / 60)
    t:near(blows[1].point, { 2 * i, 0, 0 }, 0.01)
    t:near(blows[1].normal, { 0, 1, 0 }, 1e-4)
  end
end)

sinew.test("each body hears the bounces that are faster than its own impact_speed", function(t)
  local floor = blows_on(s.ground{ impact_speed = 3 })
  local ball = blows_on(s.ball({ 0, 0.25 + 100 / (2 * G), 0 }, { restitution = 0.5 }))
  t:step(400)
  t:equal({ #ball, #floor }, { 4, 2 })
  for i, blow in ipairs(ball) do t:near(blow.speed, 20 / 2 ^ i, 1.5 * G / 60) end
  t:near(floor[1].normal, { 0, -1, 0 }, 1e-4)
end)

sinew.test("a post that topples strikes the ground that it never left", function(t)
  s.ground{ friction = 4 }
  local lean = 0.3
  local post = physics.body{ shape = physics.box(0.1, 2, 1), rotation = quat.axis_angle({ 0, 0, 1 }, lean),
    position = { 0, math.cos(lean) + 0.05 * math.sin(lean), 0 } }
  local blows = blows_on(post)
  t:step(180)
  t:equal(#blows, 1)
  -- A rod about its end: the tip comes down at sqrt(3 g L cos(lean)), and a little less a tick before.
  t:near(blows[1].speed / math.sqrt(3 * G * 2 * math.cos(lean)), 0.95, 0.07)
end)

sinew.test("a resting crate that is driven into the ground takes a blow", function(t)
  s.ground()
  local crate = s.cube({ 0, 0.5, 0 }, { mass = 10 })
  local blows = blows_on(crate)
  t:step(20)
  crate:apply_impulse{ 0, -30, 0 }
  t:step(20)
  t:equal(#blows, 1)
  t:near(blows[1].speed, 3, 0.01)
  t:near(blows[1].impulse, 30 + 10 * G / 60, 1)
end)

sinew.test("resting, sliding and rolling are no blows", function(t)
  s.ground()
  local logs = { blows_on(s.cube({ 0, 0.5, 0 }, { impact_speed = 0 })),
    blows_on(s.cube({ 0, 0.5, 3 }, { velocity = { 10, 0, 0 } })),
    blows_on(s.ball({ 0, 0.25, 6 }, { velocity = { 20, 0, 0 } })) }
  t:step(120)
  t:equal(logs, { {}, {}, {} })
end)

sinew.test("a bouncy landing is one impact, also in the last moment of a tick", function(t)
  s.ground()
  local logs = {}
  -- These gaps span a tick's fall, in steps of less than what gravity adds to it.
  for i = 1, 200 do
    logs[i] = blows_on(s.ball({ i % 20, 0.55 + 0.0009 * i, i // 20 }, { velocity = { 0, -10, 0 }, restitution = 0.4 }))
  end
  t:step(10)
  for i, blows in ipairs(logs) do
    t:equal(#blows, 1)
    t:near(blows[1].speed, math.sqrt(100 + 2 * G * (0.3 + 0.0009 * i)), 1.5 * G / 60)
    t:near(blows[1].point, { i % 20, 0, i // 20 }, 0.01)
  end
end)

sinew.test("a knock that travels down a row within one tick is an impact between each two balls", function(t)
  s.no_gravity()
  s.ball({ -1, 0, 0 }, { velocity = { 4, 0, 0 }, restitution = 1 })
  local logs = {}
  for i = 1, 4 do logs[i] = blows_on(s.ball({ 0.5 * i, 0, 0 }, { restitution = 1 })) end
  t:step(30)
  for i, blows in ipairs(logs) do
    t:equal(#blows, i < 4 and 2 or 1)
    for _, blow in ipairs(blows) do t:near(blow.speed, 4, 0.01) end
  end
end)
