-- The _xyz methods of a body: they agree with its properties, check their arguments and make no garbage.
local physics = sinew.physics

local function ball(x) return physics.body{ name = "ball", shape = physics.sphere(0.4), position = { x, 0, 0 } } end

sinew.test("the _xyz methods agree with the properties, and bad calls are refused", function(t)
  local body = ball(1)
  t:equal({ body:position_xyz() }, { 1, 0, 0 })
  body.position, body.friction = { 2, 0, 0 }, 0.25
  t:equal({ body:position_xyz() }, { 2, 0, 0 })
  t:equal({ body.position.x, body.friction, body:to_local{ 2, 0, 0 }.x }, { 2, 0.25, 0 })
  t:equal({ getmetatable(body), tostring(body) }, { "body", 'body "ball"' })
  t:fails(function() return body.positon_xyz end, 'did you mean "position_xyz"')
  t:fails(function() return body[1] end, "must be a name")
  t:fails(function() body.position_xyz = 1 end, "read-only")
  t:fails(function() body.position_xyz() end, "with a colon")
  t:fails(function() body:apply_force_xyz(1, "2", 3) end, "y must be a number")
  t:fails(function() body:apply_force_xyz(1, 2, 0 / 0) end, "z must be a finite number")
  t:fails(function() physics.sphere(body) end, "not a body")
  body:destroy()
  t:fails(function() body:position_xyz() end, '"ball" has been destroyed')
  t:equal({ body.alive, body.name }, { false, "ball" })
end)

sinew.test("each of thousands of bodies answers for itself, as others come and go", function(t)
  local bodies = {}
  for round = 1, 3 do
    for i = 1, 1500 do
      if i % round == 0 and bodies[i] then bodies[i]:destroy() end
      bodies[i] = i % round == 0 and ball(i) or bodies[i]
    end
    for i, body in ipairs(bodies) do t:equal({ body:position_xyz(), body.position.x }, { i, i }) end
  end
end)

sinew.test("the _xyz methods allocate nothing", function(t)
  local bodies = {}
  for i = 1, 100 do bodies[i] = ball(i) end
  collectgarbage("stop")
  local before = collectgarbage("count")
  for i = 1, 100 do bodies[i]:apply_force_xyz(bodies[i]:position_xyz()) end
  t:equal(collectgarbage("count"), before)
end)
