local DEMO = "../../../demos/impulse"

local function named(name)
  local found = {}
  for _, body in ipairs(sinew.physics.bodies()) do
    if body.name == name then found[#found + 1] = body end
  end
  return found
end

sinew.test("each ball comes back to its mark", function(t)
  t:load(DEMO)
  t:step(48)
  local balls, highest = named("ball"), {}
  for _ = 1, 60 do
    t:step()
    for i, ball in ipairs(balls) do highest[i] = math.max(highest[i] or 0, ball.position.y - 0.3) end
  end
  t:equal(#balls, 5)
  for i, ball in ipairs(balls) do t:near(highest[i], 3 * ball.restitution ^ 2, 0.06) end
  t:draw()
end)

sinew.test("the boxes slide as their friction says", function(t)
  t:load(DEMO, { "2" })
  t:step(60)
  local slope, boxes = math.rad(25), named("box")
  t:equal(#boxes, 5)
  for _, box in ipairs(boxes) do
    local speed = 9.81 * math.max(math.sin(slope) - math.sqrt(box.friction) * math.cos(slope), 0)
    t:near(box.velocity:length(), speed, 0.03)
  end
  t:draw()
end)

sinew.test("the cradle's last ball takes the first one's swing", function(t)
  t:load(DEMO, { "3" })
  local bobs, highest = named("bob"), {}
  t:step(55)
  for _ = 1, 60 do
    t:step()
    for i, bob in ipairs(bobs) do highest[i] = math.max(highest[i] or 0, bob.position.y) end
  end
  t:near(highest, { 1, 1, 1, 1, 1.5 }, 0.05)
  t:draw()
end)

sinew.test("no bullet passes the wall", function(t)
  t:load(DEMO)
  sinew.input.press("4")
  t:step(300)
  local bullets = named("bullet")
  t:near(#bullets, 50, 1)
  for _, bullet in ipairs(bullets) do t:equal(bullet.position.x < 2, true) end
  t:draw()
end)
