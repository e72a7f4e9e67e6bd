sinew.test("three solvers meet at the ball, the hand rests on the ledge and the tail swings", function(t)
  t:load("../../../demos/ik")
  local named = {}
  for _, character in ipairs(sinew.characters()) do named[character.name] = character end
  local swing = 0
  for _ = 1, 135 do
    t:step()
    swing = math.max(swing, math.abs(named.springs:joint("7").z - named.springs.position.z))
  end
  local ball = named.fabrik:joint("10")
  t:near(named.ccd:joint("10"), ball, 0.002)
  t:near(named["two_bone + look_at"]:joint("hand_r"), ball, 0.02)
  t:near(named["ray cast"]:joint("hand_l").y, 1.15 + 0.09, 0.02)
  t:equal(swing > 0.3, true)
  t:draw()
end)
