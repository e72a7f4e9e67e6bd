local input = sinew.input

local function start(t)
  t:load("../../../demos/locomotion")
  return sinew.characters()[1]
end

for _, switch in ipairs{ "0", "1", "2", "4" } do
  sinew.test("the hero walks up the stairs after key " .. switch, function(t)
    local hero = start(t)
    input.press(switch)
    input.press("w")
    t:step(265)
    t:near(hero.position, { 0, 1.02, 6 }, 0.5)
    t:draw()
  end)
end

sinew.test("the hero sidesteps by root motion, and leans into a running turn until that is switched off", function(t)
  local hero = start(t)
  input.press("space")
  input.press("a")
  t:step(120)
  t:near(hero.position, { 2.66, 0, 0 }, 0.15)
  input.release("space")
  input.press("w")
  input.press("left_shift")
  local function lean_to_the_left()
    t:step(80)
    return (hero.rotation:inverse() * (hero:joint("head") - hero.position)).x
  end
  t:equal(lean_to_the_left() > 0.3, true)
  input.press("3")
  t:near(lean_to_the_left(), 0, 0.06)
end)
