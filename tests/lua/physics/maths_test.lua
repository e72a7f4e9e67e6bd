local vec3, quat = sinew.vec3, sinew.quat

sinew.test("vectors are values that nothing can change", function(t)
  local v = vec3(3, 0, 4)
  t:equal({ v:normalized(), v, v * 2 - { 1, 1, 1 }, -v / 2 },
    { vec3(0.6, 0, 0.8), vec3(3, 0, 4), vec3(5, -1, 7), vec3(-1.5, 0, -2) })
  t:equal({ v:length(), v:dot{ 1, 1, 1 }, v:cross{ 0, 1, 0 }, vec3():normalized() },
    { 5, 7, vec3(-4, 0, 3), vec3(0, 0, 0) })
  t:fails(function() v.x = 1 end, "immutable")
  t:fails(function() return v / 0 end, "zero")
  t:fails(function() return vec3(1, math.huge, 0) end, "y")
end)

sinew.test("Euler angles are yaw, pitch and roll unless another order is named", function(t)
  t:near(quat.euler(math.pi / 2, 0, 0) * vec3(0, 0, 1), { 1, 0, 0 }, 1e-6)
  t:near(quat.euler(0.3, 0.2, 0.1, "zyx"),
    quat.axis_angle({ 0, 0, 1 }, 0.3) * quat.axis_angle({ 0, 1, 0 }, 0.2) * quat.axis_angle({ 1, 0, 0 }, 0.1), 1e-6)
  t:near({ quat.euler(0.5, math.pi / 2, 0.2):to_euler() }, { 0.3, math.pi / 2, 0 }, 1e-3)
  t:fails(function() return quat.euler(0, 0, 0, "xxy") end, "xxy")
end)

sinew.test("collide and collide_2d find the way out of a shape that contains another", function(t)
  local physics = sinew.physics
  local inside = physics.collide(physics.sphere(0.5), { 1, 0.2, 0 }, nil, physics.box(4, 4, 4), { 0, 0, 0 })
  t:near({ inside.normal.x, inside.depth }, { 1, 1.5 }, 1e-5)
  local square = { { 0, 0 }, { 4, 0 }, { 4, 4 }, { 0, 4 } }
  t:near({ physics.collide_2d({ { 1, 2 }, { 1.5, 2.5 } }, square) }, { -1, 0, 1.5 }, 1e-6)
  t:near({ physics.collide_2d({ center = { 4.3, 4.4 }, radius = 1 }, square) }, { 0.6, 0.8, 0.5 }, 1e-6)
  t:equal(physics.collide_2d({ center = { 4.8, 4.8 }, radius = 1 }, square), nil)
end)
