local stage = require("stage")

sinew.test("a character's triangles are its model's, posed, scaled and placed", function(t)
  local hero = stage.hero{ position = { 3, 1, 2 }, scale = 2, controller = false }
  hero.yaw = 1
  hero:play("run", { fade = 0 })
  hero.animation_speed = 0
  t:step()
  local points, triangles = hero:triangles()
  t:equal(hero:skin_points(), points)
  local expected, expected_triangles = hero.model:triangles("run", 0)
  t:equal(#points, #expected)
  t:equal(triangles, expected_triangles)
  for i, point in ipairs(expected) do t:near(points[i], hero.position + hero.rotation * (point * 2), 1e-3) end
end)
