-- A small, whole game: fight across two yards. This file has the menus, and what ends a game.
local menu = require("sinew.menu")
local game, hud, level = require("game"), require("hud"), require("level")
local input = sinew.input

sinew.config{ title = "Brawler", identity = "brawler" }

local options = require("options") -- after the identity, which says where its save is

local open_menu ---@type sinew.Menu?
local has_bot = false

---@param mode brawler.Mode
---@param definition? table a menu, which stops the world while it is open
local function show(mode, definition)
  game.mode, open_menu = mode, definition and menu.new(definition)
  sinew.set_paused(mode == "paused")
  game.world_sounds.paused = mode == "paused"
end

local function show_options()
  local under = open_menu
  open_menu, options.selected = options, 1
  function options.on_back() open_menu = under end
end

local function resume() show("playing") end

local function play()
  level.start()
  resume()
end

local function show_title()
  level.start()
  show("title", { title = "Brawler", text = "Best score: " .. game.best,
                  { "Play", play }, { "Options", show_options }, { "Quit", sinew.quit } })
end

---@param mode "won"|"lost"
local function finish(mode)
  local text = game.record_score() and "A new best score: %d" or "Score: %d"
  game.sound(mode)
  show(mode, { title = mode == "won" and "You win" or "Knocked out", text = text:format(game.score),
               { "Play again", play }, { "Title", show_title } })
end

function sinew.load(args)
  has_bot = args[1] == "bot"
  game.load_best()
  show_title()
end

function sinew.update(dt)
  if has_bot then require("bot").update() end
  level.update(dt)
  if game.mode == "paused" and open_menu ~= options and input.pressed("pause") then
    resume()
  elseif open_menu then
    open_menu:update()
  elseif input.pressed("pause") then
    show("paused", { title = "Paused", { "Resume", resume }, { "Restart", play }, { "Options", show_options },
                     { "Title", show_title } })
  elseif game.outcome then
    finish(game.outcome)
  end
end

function sinew.draw()
  if game.mode ~= "title" then hud.draw() end
  if open_menu then open_menu:draw() end
end
