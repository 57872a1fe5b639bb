"""Temporal dependency trees and graphs, in the layout of Zhang and Xue 2019."""
