-- Declares the stair tests for one tick rate.
local stage = require("stage")
local vec3 = sinew.vec3

return function(rate)
  sinew.config{ tick_rate = rate }
  for _, speed in ipairs{ 0.3, 6 } do
    for _, degrees in ipairs{ 0, 45 } do
      sinew.test(("up and down stairs at %g m/s and %d degrees"):format(speed, degrees), function(t)
        stage.floor()
        stage.stairs(10, 0.18, 0.28)
        local hero = stage.hero{ position = { 0, 0, -0.5 }, controller = { radius = 0.3, step_height = 0.3 } }
        local velocity = vec3(math.sin(math.rad(degrees)), 0, math.cos(math.rad(degrees))) * speed
        local ticks, smooth = math.ceil(3.6 / velocity.z * rate), hero.smooth_position.y
        local function check()
          assert(hero.grounded, "it left the ground at " .. tostring(hero.position))
          stage.at_most(math.abs(hero.smooth_position.y - smooth) * rate, 1.5 * speed + 0.2, "the camera's climb")
          smooth = hero.smooth_position.y
        end
        stage.walk(t, hero, velocity, ticks, check)
        t:near(hero.position.y, 1.8, 1e-3)
        t:near(hero.position.z, ticks / rate * velocity.z - 0.5, 0.01)
        stage.walk(t, hero, -velocity, ticks, check)
        t:near(hero.position, { 0, 0, -0.5 }, 0.01)
      end)
    end
    sinew.test(("a ledge over the step height blocks at %g m/s"):format(speed), function(t)
      stage.floor()
      stage.stairs(1, 0.35, 1)
      local hero = stage.hero{ position = { 0, 0, -0.5 }, controller = { radius = 0.3, step_height = 0.3 } }
      stage.walk(t, hero, { 0, 0, speed }, 2 * rate)
      t:near(hero.position, { 0, 0, -0.3 }, 0.005)
    end)
  end
end
