#include "Game.h"
#include "LevelTools.h"

#include <Sparks.h>

OK_GAME(Game, Sparks, LevelTools)
