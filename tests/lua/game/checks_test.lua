local vec3, quat = sinew.vec3, sinew.quat

sinew.test("equal compares tables entry by entry, both ways", function(t)
  local a, b = {}, {}
  a.self, b.self = a, b
  t:equal(a, b)
  t:equal(vec3(1, 2, 3), { 1, 2, 3 })
  t:fails(function() t:equal({ 1 }, { 1, 2 }) end, "at [2]: expected 2, got nil")
  t:fails(function() t:equal({ x = 1 }, {}) end, "at .x: expected nil, got 1")
  t:fails(function() t:equal(nil, false) end, "expected false, got nil")
  t:fails(function() t:equal({ 1, a = "b" }, 1) end, 'got { 1, a = "b" }')
end)

sinew.test("near measures distances and angles, and nothing is near NaN", function(t)
  t:near(vec3(0, 3, 4), { 0, 0, 0 }, 5)
  t:near({ 1, { 2 } }, { 1.1, { 1.9 } }, 0.11)
  t:near(quat.axis_angle({ 0, 1, 0 }, 0.1), quat(), 0.101)
  t:fails(function() t:near(vec3(0, 3, 4), { 0, 0, 0 }, 4.9) end, "5 off")
  t:fails(function() t:near(quat.axis_angle({ 0, 1, 0 }, 0.1), quat(), 0.09) end, "0.1 off")
  t:fails(function() t:near(0 / 0, 0, math.huge) end, "nan")
  t:fails(function() t:near(nil, 0, math.huge) end, "got nil")
  t:fails(function() t:near(1, 1, -1) end, "tolerance")
end)

sinew.test("fails needs an error, with the text", function(t)
  t:equal(t:fails(function() error("a (b)", 0) end, "(b)"), "a (b)")
  assert(not pcall(t.fails, t, function() end))
  assert(not pcall(t.fails, t, function() error("a") end, "zebra"))
end)

sinew.test("the game cannot step itself, nor a test declare another", function(t)
  t:fails(function() sinew.test("inner", function() end) end, "inside a test")
  t:fails(function() t:load("nowhere") end, "cannot find the game")
  function sinew.update() t:step() end
  t:fails(function() t:step() end, "inside a tick")
end)
