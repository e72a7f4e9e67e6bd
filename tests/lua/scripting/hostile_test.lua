-- Faults that tests/fuzz/api has found, each as the shortest script that shows it.
local physics = sinew.physics

local function mannequin(options)
  options = options or {}
  options.model = require("sinew.mannequin")
  return sinew.character(options)
end

sinew.test("a character that fell out of the world is solid again once it is put back", function(t)
  physics.configure{ extent = 10 }
  local hero = mannequin()
  t:step(120)
  hero.position = { 0, 0, 0 }
  t:equal(physics.raycast({ 0, 1, -3 }, { 0, 0, 1 }, 5).body, hero)
  sinew.validate()
end)

sinew.test("a finalizer may not change the world", function(t)
  local body, message = physics.body{ shape = physics.sphere(1) }, nil
  setmetatable({}, { __gc = function() message = select(2, pcall(body.destroy, body)) end })
  collectgarbage()
  assert(message:find("__gc metamethod may not change the world"))
  t:equal(body.alive, true)
end)

sinew.test("of several bad entries, the first in order is refused in every run", function(t)
  local bad = {}
  for i = 10, 39 do bad["key" .. i] = print end
  t:fails(function() sinew.material{ uniforms = bad } end, "key10")
  t:fails(function() sinew.character{ model = require("sinew.mannequin"), rig = bad } end, "key10")
  t:fails(function() mannequin():ik{ type = "ccd", root = "spine", tip = "head", limits = bad } end, "key10")
end)
