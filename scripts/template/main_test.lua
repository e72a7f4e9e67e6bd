local function coins_left()
  local count = 0
  for _, body in ipairs(sinew.physics.bodies()) do
    if body.name == "coin" then count = count + 1 end
  end
  return count
end

sinew.test("running forward collects the nearest coin", function(t)
  t:load(".")
  local before = coins_left()
  sinew.input.press("w")
  t:step(90)
  t:equal(coins_left(), before - 1)
end)

sinew.test("the hero jumps and lands", function(t)
  t:load(".")
  local hero = sinew.characters()[1]
  sinew.input.press("jump")
  t:step(15)
  t:equal(hero.state, "air")
  t:step(90)
  t:equal(hero.state, "move")
  t:near(hero.position.y, 0, 0.05)
end)
