-- The controls, and the menu in which the player changes them and the other settings.
local menu = require("sinew.menu")
local game = require("game")

sinew.input.bind{
  move = { "wasd", "pad:left_stick" }, jump = { "space", "pad:a" }, attack = { "j", "mouse:left", "pad:x" },
  grab = { "k", "e", "pad:b" }, pause = { "escape", "p", "pad:start" },
}

local options ---@type sinew.Menu
options = menu.new{
  title = "Options", save = "options",
  { "Volume", type = "slider", on_change = function(volume) sinew.audio.volume = volume end },
  { "Fighting sounds", type = "slider", on_change = function(volume) game.world_sounds.volume = volume end },
  { "Rumble", type = "toggle", value = true, on_change = function(on) game.rumbles = on end },
  { "Field of view", type = "choice", choices = { 45, 55, 70 }, value = 55,
    on_change = function(degrees) sinew.camera.fov = math.rad(degrees) end },
  { "Forward", type = "binding", action = "move", direction = "forward" },
  { "Left", type = "binding", action = "move", direction = "left" },
  { "Backward", type = "binding", action = "move", direction = "back" },
  { "Right", type = "binding", action = "move", direction = "right" },
  { "Jump", type = "binding", action = "jump" },
  { "Attack", type = "binding", action = "attack" },
  { "Grab", type = "binding", action = "grab" },
  { "Reset", function() options:reset() end },
  { "Back", function() options.on_back() end },
}

return options
