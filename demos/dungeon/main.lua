-- A level from Blender, with torches, a door, a lift and guards who find their way. Reach the gold.
local dungeon, boxer, guards = require("dungeon"), require("boxer"), require("guards")
local input, gfx = sinew.input, sinew.gfx

sinew.config{ title = "Dungeon" }
input.bind{
  move = { "wasd", "pad:left_stick" }, jump = { "space", "pad:a" }, punch = { "j", "mouse:left", "pad:x" },
}

local start = dungeon.level:get("Start")
local hero = boxer.new(start, "#5aa0e8")
local message = "Reach the gold.\nW A S D runs, Space jumps, J punches, Shift+F8 shows the guards' paths."

sinew.camera.follow(hero, { distance = 5, pitch = -0.4 })

dungeon.level:get("Treasure").body:on("enter", function(_, other)
  if other ~= hero then return end
  message = "The gold is yours."
  dungeon.sparks:burst(300, dungeon.level:get("Chest").position)
end)

function sinew.load()
  for _, node in ipairs(dungeon.level:all{ kind = "enemy" }) do guards.spawn(node) end
end

function sinew.update()
  local wanted = sinew.camera.on_ground(input.vector("move")) * 4.5
  if hero.state == "move" then
    hero:move(wanted)
    hero:face(wanted, 12)
    if hero.grounded and input.pressed("jump") then hero:jump(4.5) end
  end
  if input.pressed("punch") then hero:trigger("punch", 0.3) end
  boxer.update(hero, guards.all)
  guards.update(hero)
  dungeon.update()
end

function sinew.draw()
  gfx.text(message, 20, 20)
end
